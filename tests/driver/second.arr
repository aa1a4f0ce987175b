export fn negated(x: f32[n]) -> f32[n] => -x
