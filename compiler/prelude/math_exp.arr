# Exponentials and hyperbolic functions. All write exp(x) as 2^k exp(r), with an integer k and |r| <= log(2) / 2.

fn exp_f32(x: f32) -> f32 {
    let rounded = mad(x, LOG2_E, ROUNDER_F32)
    let k = rounded - ROUNDER_F32
    let r = mad(k, -LN2_2_F32, mad(k, -LN2_1_F32, x))
    return with_exponent_f32(mad(mad(exp_tail_f32(r), r, 1.0), r, 1.0), rounded)
}

fn exp_f64(x: f64) -> f64 {
    let rounded = mad(x, LOG2_E, ROUNDER_F64)
    let k = rounded - ROUNDER_F64
    let r = mad(k, -LN2_2_F64, mad(k, -LN2_1_F64, x))
    return with_exponent_f64(mad(mad(exp_tail_f64(r), r, 1.0), r, 1.0), rounded)
}

fn exp2_f32(x: f32) -> f32 {
    let rounded = x + ROUNDER_F32
    let r = x - (rounded - ROUNDER_F32)
    return with_exponent_f32(mad(exp2_tail_f32(r), r, 1.0), rounded)
}

fn exp2_f64(x: f64) -> f64 {
    let rounded = x + ROUNDER_F64
    let r = x - (rounded - ROUNDER_F64)
    return with_exponent_f64(mad(exp2_tail_f64(r), r, 1.0), rounded)
}

# p 2^k, where `rounded` is k + ROUNDER and p is near 1. While the result is normal, k just adds to p's exponent.
fn with_exponent_f32(p: f32, rounded: f32) -> f32 {
    let k = rounded - ROUNDER_F32
    var result = bitcast(f32, bitcast(u32, p) + (bitcast(u32, rounded) << 23))
    if not abs(k) < 126 {
        result = where(k > 200, inf, where(k < -200, 0.0, scale_f32(p, k)))
    }
    return result
}

fn with_exponent_f64(p: f64, rounded: f64) -> f64 {
    let k = rounded - ROUNDER_F64
    var result = bitcast(f64, bitcast(u64, p) + (bitcast(u64, rounded) << 52))
    if not abs(k) < 1022 {
        result = where(k > 1200, inf, where(k < -1200, 0.0, scale_f64(p, k)))
    }
    return result
}

# Gives k, head and tail with exp(high + low) = 2^k (1 + head + tail). The head is exact, so this is more accurate than
# `exp`. `low` is small, and |high| is below 170 or 1400.
fn exp_parts_f32(high: f32, low: f32) -> (f32, f32, f32) {
    let k = mad(high + low, LOG2_E, ROUNDER_F32) - ROUNDER_F32
    let head = mad(k, -LN2_1_F32, high)
    let rest = mad(k, -LN2_2_F32, low)
    let r = head + rest
    return k, head, mad(r * r, exp_tail_f32(r), rest)
}

fn exp_parts_f64(high: f64, low: f64) -> (f64, f64, f64) {
    let k = mad(high + low, LOG2_E, ROUNDER_F64) - ROUNDER_F64
    let head = mad(k, -LN2_1_F64, high)
    let rest = mad(k, -LN2_2_F64, low)
    let r = head + rest
    return k, head, mad(r * r, exp_tail_f64(r), rest)
}

fn expm1_f32(x: f32) -> f32 {
    let k, head, tail = exp_parts_f32(at_least(x, -20.0), -0.0)
    var result = expm1_of_parts(power_of_two_f32(k), head, tail)
    if k > 127 {
        result = where(k > 128, inf, scale_f32(1 + (head + tail), k))
    }
    return copysign(result, x)
}

fn expm1_f64(x: f64) -> f64 {
    let k, head, tail = exp_parts_f64(at_least(x, -40.0), -0.0)
    var result = expm1_of_parts(power_of_two_f64(k), head, tail)
    if k > 1023 {
        result = where(k > 1024, inf, scale_f64(1 + (head + tail), k))
    }
    return copysign(result, x)
}

# The 1 joins whichever term is of its size, so that it does not cost a rounding of its own.
fn expm1_of_parts(power, head, tail) {
    let whole = power - 1
    return mad(power, head, whole) + mad(power, tail, (power - whole) - 1)
}

# exp(|x|) / 2, which overflows later than exp does.
fn half_exp_f32(x: f32) -> f32 {
    let k, head, tail = exp_parts_f32(at_most(abs(x), 100.0), -0.0)
    return scale_f32(1 + (head + tail), k - 1)
}

fn half_exp_f64(x: f64) -> f64 {
    let k, head, tail = exp_parts_f64(at_most(abs(x), 800.0), -0.0)
    return scale_f64(1 + (head + tail), k - 1)
}

fn cosh_f32(x: f32) -> f32 => cosh_of(half_exp_f32(x))
fn cosh_f64(x: f64) -> f64 => cosh_of(half_exp_f64(x))
fn cosh_of(half) => half + 0.25 / half

fn sinh_f32(x: f32) -> f32 => sinh_of(x, half_exp_f32(x), sinh_tail_f32(x * x))
fn sinh_f64(x: f64) -> f64 => sinh_of(x, half_exp_f64(x), sinh_tail_f64(x * x))
fn sinh_of(x, half, tail) => where(abs(x) < 1, mad(x * x * x, tail, x), copysign(half - 0.25 / half, x))

# Away from 0, tanh |x| = 1 - 2 / (exp(2 |x|) + 1). The clamp is where that rounds to 1.
fn tanh_f32(x: f32) -> f32 {
    let twice = at_most(abs(x) * 2, 20.0)
    let rounded = mad(twice, LOG2_E, ROUNDER_F32 + 127)
    let k = rounded - (ROUNDER_F32 + 127)
    let r = mad(k, -LN2_2_F32, mad(k, -LN2_1_F32, twice))
    return tanh_of(x, bitcast(f32, bitcast(u32, rounded) << 23), r, exp_tail_f32(r), tanh_tail_f32(x * x))
}

fn tanh_f64(x: f64) -> f64 {
    let twice = at_most(abs(x) * 2, 40.0)
    let rounded = mad(twice, LOG2_E, ROUNDER_F64 + 1023)
    let k = rounded - (ROUNDER_F64 + 1023)
    let r = mad(k, -LN2_2_F64, mad(k, -LN2_1_F64, twice))
    return tanh_of(x, bitcast(f64, bitcast(u64, rounded) << 52), r, exp_tail_f64(r), tanh_tail_f64(x * x))
}

fn tanh_of(x, power, r, exp_tail, tanh_tail) {
    let magnitude = abs(x)
    let far = 1 - 2 / mad(mad(mad(exp_tail, r, 1.0), r, 1.0), power, 1.0)
    let near = mad(x * x * magnitude, tanh_tail, magnitude)
    return copysign(where(magnitude < TANH_SPLIT, near, far), x)
}
