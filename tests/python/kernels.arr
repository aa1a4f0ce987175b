# What the tests of this folder call.

@ufunc @identity(0)
export fn plus<T: f64 | c64 | i32 | f32 | u8 | i64>(a: T, b: T) -> T => a + b
@ufunc
export fn minus<T: f32 | i64 | c64>(a: T, b: T) -> T => a - b
@ufunc @identity(-inf)
export fn larger<T: f32 | f64>(a: T, b: T) -> T => max(a, b)
@ufunc @identity(true)
export fn both(a: bool, b: bool) -> bool => a and b
# Its `reduce` is no single operator.
@ufunc @identity(0)
export fn either(a: i64, b: i64) -> i64 => a + b - (a & b)
@ufunc @identity(0xFFFFFFFFFFFFFFFF)
export fn common(a: u64, b: u64) -> u64 => a & b
@ufunc
export fn quotient(a: i64, b: i64) -> i64 => a // b
@ufunc
export fn divided(a: i32, b: i32) -> (i32, i32) { return a // b, a % b }
@ufunc
export fn safe_log(x: f64) -> f64 => log(x) if x > 0 else 1 / (x - 1)
@ufunc
export fn between(x: f32, low: f32, high: f32) -> bool => low <= x <= high

# Scales each vector to the length 1.
@ufunc
export fn normalize<T: f32 | f64>(v: T[d]) -> T[d] => v / sqrt(sum(v * v))
@ufunc
export fn product(a: f64[m, k], b: f64[k, n]) -> f64[m, n] => a @ b
const AXES = 3
@ufunc
export fn turn(@colmajor a: i64[AXES, n], by: i64) -> (i64[n, 3], i64) { return a.T * by, a[0, by] }

# Cartesian to "polar" \ coordinates.
export fn polar(x: f32[n], y: f32[n]) -> (r: f32[n], angle: f32[n]) { return hypot(x, y), atan2(y, x) }
export fn scaled<T: i16 | f32 | f64 | u64 | c128>(x: T[r, c], by: T) -> T[r, c] => x * by
export fn axpy(a: f64, x: f64[n], inout y: f64[n]) { y += a * x }
export fn swap(inout a: f64[n], inout b: f64[n]) { a, b = b, a }
export fn total(@strided x: c64[n], @colmajor w: f32[n, m], @align(128) v: f32[m]) -> c64 => sum(x * (w @ v))
export fn positives(x: i32[n]) -> (i32[k <= n], i64) { return x[x > 0], n }
export fn pick(x: f64[n], at: i64, by: u8) -> f64 {
    assert at != 1, "not this one"
    return x[at // i64(by)]
}
export fn room(count: i64) -> f64[count] => zeros(f64[count])
export fn lambda(from: bool, out: i8) -> i8[1] => [out if from else -out]
export fn exp() {}
export fn spin(steps: i64) -> u64 {
    var state = u64(1)
    for _ in 0..steps { state = state * 6364136223846793005 + 1 ^ state >> 7 }
    return state
}
