extern fn mark(place: i64) -> i32

export fn marks(x: i64[n]) -> i32[n] => [mark(x[i]) for i in 0..n]
