# Doubles each element.
export fn twice(x: f32[n]) -> f32[n] => x * 2

export fn at(x: f64[n], i: i64) -> f64 => x[i]

export fn axpy(a: f32, x: f32[n], inout y: f32[n]) { y += a * x }

export fn halves(x: i32[rows, columns]) -> (low: i32[rows, columns], high: i32[rows, columns]) => x & 0xffff, x >> 16

# Names that C has taken, and a comment that C must not see the end of: */ /* ??/
export fn awkward(class: i64, errno: bool, result: u8[int]) -> i64 => class + int if errno else 0
