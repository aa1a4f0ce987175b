# Logarithms. All write x as 2^k m with m near 1, and take log(m) from the series in s = (m - 1) / (m + 1).

# Gives f, s and u with log(m) = f + s u. f is exact and the product is small, so the division's error hardly counts.
fn log_parts_f32(m: f32) -> (f32, f32, f32) {
    let f = m - 1
    let s = f / (m + 1)
    return f, s, mad(s * s, log_tail_f32(s * s), -f)
}

fn log_parts_f64(m: f64) -> (f64, f64, f64) {
    let f = m - 1
    let s = f / (m + 1)
    return f, s, mad(s * s, log_tail_f64(s * s), -f)
}

fn log_f32(x: f32) -> f32 {
    let k, m = split_exponent_f32(x)
    let f, s, u = log_parts_f32(m)
    return mad(k, LN2_1_F32, f + mad(s, u, k * LN2_2_F32))
}

fn log_f64(x: f64) -> f64 {
    let k, m = split_exponent_f64(x)
    let f, s, u = log_parts_f64(m)
    return mad(k, LN2_1_F64, f + mad(s, u, k * LN2_2_F64))
}

fn log1p_f32(x: f32) -> f32 {
    let k, m = split_exponent_f32(1 + x)
    let f, s, u = log_parts_f32(m)
    return copysign(mad(k, LN2_1_F32, f + mad(s, u, mad(k, LN2_2_F32, lost_by_adding_one(x, k)))), x)
}

fn log1p_f64(x: f64) -> f64 {
    let k, m = split_exponent_f64(1 + x)
    let f, s, u = log_parts_f64(m)
    return copysign(mad(k, LN2_1_F64, f + mad(s, u, mad(k, LN2_2_F64, lost_by_adding_one(x, k)))), x)
}

# What the rounding of 1 + x takes from its logarithm. With a large exponent k that is nothing.
fn lost_by_adding_one(x, k) => where(abs(k) < 60, (x - ((1 + x) - 1)) / (1 + x), 0.0)

fn log2_f32(x: f32) -> f32 {
    let k, m = split_exponent_f32(x)
    let f, s, u = log_parts_f32(m)
    return rebased_log(k, -0.0, f, upper_half_f32(f), s * u, LOG2_E_1_F32, LOG2_E_2_F32)
}

fn log2_f64(x: f64) -> f64 {
    let k, m = split_exponent_f64(x)
    let f, s, u = log_parts_f64(m)
    return rebased_log(k, -0.0, f, upper_half_f64(f), s * u, LOG2_E_1_F64, LOG2_E_2_F64)
}

fn log10_f32(x: f32) -> f32 {
    let k, m = split_exponent_f32(x)
    let f, s, u = log_parts_f32(m)
    return rebased_log(k * LOG10_2_1_F32, k * LOG10_2_2_F32, f, upper_half_f32(f), s * u, LOG10_E_1_F32, LOG10_E_2_F32)
}

fn log10_f64(x: f64) -> f64 {
    let k, m = split_exponent_f64(x)
    let f, s, u = log_parts_f64(m)
    return rebased_log(k * LOG10_2_1_F64, k * LOG10_2_2_F64, f, upper_half_f64(f), s * u, LOG10_E_1_F64, LOG10_E_2_F64)
}

# whole + (f + tail) factor, where `whole` and `factor` come in two pieces. The large terms are summed exactly, so a
# power of the base gives its integer.
fn rebased_log(whole, whole_low, f, f_high, tail, factor, factor_low) {
    let head, error = sum_with_error(whole, f_high * factor)
    let rest = mad((f - f_high) + tail, factor + factor_low, mad(f_high, factor_low, whole_low))
    return where(abs(whole) < inf, head + (rest + error), whole)
}
