@ufunc @identity(0)
export fn add<T: f32 | f64>(a: T, b: T) -> T => a + b

@ufunc
export fn normalize<T: f32 | f64>(v: T[d]) -> T[d] => v / sqrt(sum(v * v))

export fn doubled(x: f64[n]) -> f64[n] => 2 * x
