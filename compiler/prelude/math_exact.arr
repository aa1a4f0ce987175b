# The exact steps that the math functions are built from. docs/math.md has the library's conventions.
# Powers of two have an integer base throughout, since a float's `**` is one of the functions being defined.

# Adding one of these rounds a much smaller number to an integer, which then stands in the sum's low bits.
const ROUNDER_F32 = 1.5 * 2 ** 23
const ROUNDER_F64 = 1.5 * 2 ** 52

fn nearest_f32(x: f32) -> f32 => (x + ROUNDER_F32) - ROUNDER_F32
fn nearest_f64(x: f64) -> f64 => (x + ROUNDER_F64) - ROUNDER_F64

# One instruction each, unlike `min` and `max`. A NaN in x stays.
fn at_most(x, limit) => where(limit < x, limit, x)
fn at_least(x, limit) => where(limit > x, limit, x)

# 2^k, for an integer k in the range of normal exponents.
fn power_of_two_f32(k: f32) -> f32 => bitcast(f32, bitcast(u32, k + (ROUNDER_F32 + 127)) << 23)
fn power_of_two_f64(k: f64) -> f64 => bitcast(f64, bitcast(u64, k + (ROUNDER_F64 + 1023)) << 52)

# x 2^k, for an integer k of up to twice that range and an x near 1. Only the second product can round.
fn scale_f32(x: f32, k: f32) -> f32 {
    let half = nearest_f32(k * 0.5)
    return x * power_of_two_f32(half) * power_of_two_f32(k - half)
}

fn scale_f64(x: f64, k: f64) -> f64 {
    let half = nearest_f64(k * 0.5)
    return x * power_of_two_f64(half) * power_of_two_f64(k - half)
}

# Gives k and m with x = 2^k m and m in [sqrt(1/2), sqrt(2)), for a positive normal x. Any x gives such an m.
fn split_normal_f32(x: f32) -> (f32, f32) {
    let start = bitcast(i32, f32(SQRT_HALF))
    let offset = bitcast(i32, x) - start
    return f32(offset >> 23), bitcast(f32, (offset & (2 ** 23 - 1)) + start)
}

fn split_normal_f64(x: f64) -> (f64, f64) {
    let start = bitcast(u64, f64(SQRT_HALF))
    let offset = bitcast(u64, x) + ((1023 << 52) - start)
    let k = bitcast(f64, (offset >> 52) | bitcast(u64, f64(ROUNDER_F64))) - (ROUNDER_F64 + 1023)
    return k, bitcast(f64, (offset & (2 ** 52 - 1)) + start)
}

# The same for every x. Where log(x) is infinite or NaN, k is that value.
fn split_exponent_f32(x: f32) -> (f32, f32) {
    var k, m = split_normal_f32(x)
    if bitcast(u32, x) - (1 << 23) >= 254 << 23 {
        k, m = split_normal_f32(x * 2 ** 24)
        k = irregular_exponent(x, k - 24)
    }
    return k, m
}

fn split_exponent_f64(x: f64) -> (f64, f64) {
    var k, m = split_normal_f64(x)
    if bitcast(u64, x) - (1 << 52) >= 2046 << 52 {
        k, m = split_normal_f64(x * 2 ** 54)
        k = irregular_exponent(x, k - 54)
    }
    return k, m
}

fn irregular_exponent(x, if_subnormal) => where(x == 0, -inf, where(x < 0, nan, where(x < 1, if_subnormal, x)))

# x with only its first 12 or 26 significant bits.
fn upper_half_f32(x: f32) -> f32 => bitcast(f32, bitcast(i32, x) & -(2 ** 12))
fn upper_half_f64(x: f64) -> f64 => bitcast(f64, bitcast(i64, x) & -(2 ** 27))

# The rounded sum and what it lacks. `larger` is 0, or not smaller in magnitude than `smaller`.
fn sum_with_error(larger, smaller) {
    let total = larger + smaller
    return total, (larger - total) + smaller
}

# The rounded product and what it lacks.
fn product_with_error(a: f64, b: f64) -> (f64, f64) {
    let product = a * b
    var error = mad(a, b, -product)
    if not has_fma() {
        let a_high, b_high = upper_half_f64(a), upper_half_f64(b)
        let a_low, b_low = a - a_high, b - b_high
        error = (a_high * b_high - product) + a_high * b_low + a_low * b_high + a_low * b_low
    }
    return product, error
}
