# What the ULP tool measures. Every export takes two arrays, so that all have one C type.

export fn sqrt_of<T: f32 | f64>(x: T[n], y: T[n]) -> T[n] => sqrt(x)
export fn rsqrt_of<T: f32 | f64>(x: T[n], y: T[n]) -> T[n] => rsqrt(x)
export fn cbrt_of<T: f32 | f64>(x: T[n], y: T[n]) -> T[n] => cbrt(x)
export fn exp_of<T: f32 | f64>(x: T[n], y: T[n]) -> T[n] => exp(x)
export fn exp2_of<T: f32 | f64>(x: T[n], y: T[n]) -> T[n] => exp2(x)
export fn expm1_of<T: f32 | f64>(x: T[n], y: T[n]) -> T[n] => expm1(x)
export fn log_of<T: f32 | f64>(x: T[n], y: T[n]) -> T[n] => log(x)
export fn log2_of<T: f32 | f64>(x: T[n], y: T[n]) -> T[n] => log2(x)
export fn log10_of<T: f32 | f64>(x: T[n], y: T[n]) -> T[n] => log10(x)
export fn log1p_of<T: f32 | f64>(x: T[n], y: T[n]) -> T[n] => log1p(x)
export fn sin_of<T: f32 | f64>(x: T[n], y: T[n]) -> T[n] => sin(x)
export fn cos_of<T: f32 | f64>(x: T[n], y: T[n]) -> T[n] => cos(x)
export fn tan_of<T: f32 | f64>(x: T[n], y: T[n]) -> T[n] => tan(x)
export fn asin_of<T: f32 | f64>(x: T[n], y: T[n]) -> T[n] => asin(x)
export fn acos_of<T: f32 | f64>(x: T[n], y: T[n]) -> T[n] => acos(x)
export fn atan_of<T: f32 | f64>(x: T[n], y: T[n]) -> T[n] => atan(x)
export fn sinh_of<T: f32 | f64>(x: T[n], y: T[n]) -> T[n] => sinh(x)
export fn cosh_of<T: f32 | f64>(x: T[n], y: T[n]) -> T[n] => cosh(x)
export fn tanh_of<T: f32 | f64>(x: T[n], y: T[n]) -> T[n] => tanh(x)
export fn erf_of<T: f32 | f64>(x: T[n], y: T[n]) -> T[n] => erf(x)
export fn erfc_of<T: f32 | f64>(x: T[n], y: T[n]) -> T[n] => erfc(x)
export fn atan2_of<T: f32 | f64>(x: T[n], y: T[n]) -> T[n] => atan2(x, y)
export fn hypot_of<T: f32 | f64>(x: T[n], y: T[n]) -> T[n] => hypot(x, y)
export fn pow_of<T: f32 | f64>(x: T[n], y: T[n]) -> T[n] => x ** y
export fn divide_of<T: f32 | f64>(x: T[n], y: T[n]) -> T[n] => x / y
export fn remainder_of<T: f32 | f64>(x: T[n], y: T[n]) -> T[n] => x % y
