# Powers, roots and the remainder.

# exp(y log x) magnifies the logarithm's error up to 104 times for f32, so the work is done in f64.
fn pow_f32(x: f32, y: f32) -> f32 {
    let k, m = split_exponent_f32(abs(x))
    let s = (f64(m) - 1) / (f64(m) + 1)
    let logarithm = mad(s * LOG2_E, mad(s * s, log_short_tail_f64(s * s), 2.0), f64(k))
    let exponent = at_least(at_most(f64(y) * logarithm, 200.0), -200.0)
    let whole = nearest_f64(exponent)
    let r = exponent - whole
    return with_special_powers(x, y, f32(mad(exp2_short_tail_f64(r), r, 1.0) * power_of_two_f64(whole)))
}

fn pow_f64(x: f64, y: f64) -> f64 {
    let logarithm, logarithm_low = long_log(abs(x))
    let exponent, error = product_with_error(y, logarithm)
    let in_range = abs(exponent) < 800
    let low = where(in_range, mad(y, logarithm_low, error), 0.0)
    let k, head, tail = exp_parts_f64(where(in_range, exponent, copysign(800.0, exponent)), low)
    return with_special_powers(x, y, scale_f64(1 + (head + tail), k))
}

# log(x) as the sum of two numbers, to 64 bits: 2 s + 2/3 s^3 is carried with its errors, and the rest is small.
fn long_log(x: f64) -> (f64, f64) {
    let k, m = split_exponent_f64(x)
    let f = m - 1
    let divisor, divisor_low = sum_with_error(2.0, f)
    let inverse = 1 / divisor
    let s = f * inverse
    let back, back_low = product_with_error(s, divisor)
    let s_low = mad(-s, divisor_low, (f - back) - back_low) * inverse

    let square, square_low = product_with_error(s, s)
    let cube, cube_error = product_with_error(square, s)
    let term, term_error = product_with_error(cube, TWO_THIRDS_1_F64)
    let term_low = mad(mad(square_low, s, cube_error), TWO_THIRDS_1_F64, mad(cube, TWO_THIRDS_2_F64, term_error))
    let slope = mad(mad(square, 2.0, 2.0), square, 2.0)

    let series, series_low = sum_with_error(s + s, term)
    let head, head_low = sum_with_error(k * LN2_1_F64, series)
    let errors = mad(k, LN2_2_F64, head_low) + mad(s_low, slope, series_low + term_low)
    return sum_with_error(head, mad(cube * square, log_long_tail_f64(square), errors))
}

# `magnitude` is |x|^y where x and y are finite and x is not 0. The other cases are those of C's Annex F.
fn with_special_powers(x, y, magnitude) {
    var result = magnitude
    if not ((x > 0) & (x < inf) & (abs(y) < inf)) {
        let base = abs(x)
        let is_integer = trunc(y) == y
        let is_odd = is_integer & (trunc(y * 0.5) != y * 0.5)
        let is_limit = (base == 0) | (base == inf) | (abs(y) == inf)
        result = where(is_limit, where((base > 1) == (y > 0), x.dtype(inf), 0.0), result)
        result = where(is_odd, copysign(result, x), result)
        result = where(((x < 0) & (x > -inf) & ~is_integer) | (x != x) | (y != y), nan, result)
        result = where((y == 0) | (x == 1) | ((base == 1) & (abs(y) == inf)), 1.0, result)
    }
    return result
}

fn cbrt_f32(x: f32) -> f32 {
    let k, m = split_exponent_f32(abs(x))
    let third = nearest_f32(k * (1 / 3))
    let left_over = mad(third, -3.0, k)
    let guess = nearest_f32(cbrt_guess_f32(m) * cbrt_of_power(left_over) * 2 ** 7) * (1 / 2 ** 7)
    let root = refined_cbrt(m * power_of_two_f32(left_over), guess) * power_of_two_f32(third)
    return where(abs(k) < inf, copysign(root, x), x)
}

fn cbrt_f64(x: f64) -> f64 {
    let k, m = split_exponent_f64(abs(x))
    let third = nearest_f64(k * (1 / 3))
    let left_over = mad(third, -3.0, k)
    let guess = nearest_f64(cbrt_guess_f64(m) * cbrt_of_power(left_over) * 2 ** 16) * (1 / 2 ** 16)
    let root = refined_cbrt(m * power_of_two_f64(left_over), guess) * power_of_two_f64(third)
    return where(abs(k) < inf, copysign(root, x), x)
}

# The parabola through cbrt(2^k) at k = -1, 0 and 1.
fn cbrt_of_power(k) => mad(mad(k, (CBRT_TWO + 1 / CBRT_TWO) / 2 - 1, (CBRT_TWO - 1 / CBRT_TWO) / 2), k, 1.0)

# guess (1 + e)^(1/3) by the binomial series. `guess` has so few bits that its cube is exact.
fn refined_cbrt(x, guess) {
    let cube = guess * guess * guess
    let e = (x - cube) / cube
    return mad(guess * e, mad(mad(e, 5 / 81, -1 / 9), e, 1 / 3), guess)
}

fn hypot_f32(x: f32, y: f32) -> f32 => hypot_with(x, y, 2 ** 100)
fn hypot_f64(x: f64, y: f64) -> f64 => hypot_with(x, y, 2 ** 700)

# `large` scales the operands where their squares overflow or lose bits.
fn hypot_with(x, y, large) {
    let square = mad(x, x, y * y)
    var result = sqrt(square)
    if not ((square > 1 / large) & (square < inf)) {
        let factor = where(square < 1, x.dtype(large), 1 / large)
        let a, b = x * factor, y * factor
        result = where((abs(x) == inf) | (abs(y) == inf), inf, sqrt(mad(a, a, b * b)) / factor)
    }
    return result
}

fn fmod_f32(x: f32, y: f32) -> f32 => f32(fmod_f64(f64(x), f64(y)))

# Long division, 25 bits of the quotient at a time. With half a divisor, such a digit makes an exact product.
fn fmod_f64(x: f64, y: f64) -> f64 {
    let divisor = abs(y)
    let enlarged = where(divisor < 1, divisor * 2 ** 64, divisor)
    let significand = enlarged / leading_bit(enlarged)
    var rest = where((abs(x) < inf) & (divisor > 0), abs(x), nan)
    while rest >= divisor {
        let unit = where(rest < 1, leading_bit(rest * 2 ** 64) * (1 / 2 ** 89), leading_bit(rest) * (1 / 2 ** 25))
        let shifted = at_least(significand * unit, divisor)
        let digit = trunc(rest / shifted)
        let high = upper_half_f64(shifted)
        rest = (rest - digit * high) - digit * (shifted - high)
        # The quotient may have been rounded up to an integer.
        rest = where(rest < 0, rest + shifted, rest)
    }
    return copysign(rest, x)
}

# The largest power of two that is not above a positive normal x.
fn leading_bit(x: f64) -> f64 => bitcast(f64, bitcast(i64, x) & -(2 ** 52))
