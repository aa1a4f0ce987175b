# sin, cos and tan.
#
# In general x is written as n pi/2 + r, with an integer n and |r| <= pi/4; only n's last two bits matter. That takes a
# polynomial for the sine and one for the cosine. With fused multiply-adds, the sine's alone is accurate enough up to
# pi/2, so there sin and cos count half turns instead.

# Below these, the pieces of pi/2 are enough for the argument that comes closest to a multiple of it.
const HUGE_ANGLE_F32 = 2 ** 16
const HUGE_ANGLE_F64 = 2 ** 20

fn sin_f32(x: f32) -> f32 {
    let rounded = mad(x, 1 / pi, ROUNDER_F32)
    return shifted_sine_f32(x, rounded, rounded - ROUNDER_F32, 0)
}

fn sin_f64(x: f64) -> f64 {
    let rounded = mad(x, 1 / pi, ROUNDER_F64)
    return shifted_sine_f64(x, rounded, rounded - ROUNDER_F64, 0)
}

fn cos_f32(x: f32) -> f32 {
    let rounded = mad(x, 1 / pi, 0.5) + ROUNDER_F32
    return shifted_sine_f32(x, rounded, (rounded - ROUNDER_F32) - 0.5, 1)
}

fn cos_f64(x: f64) -> f64 {
    let rounded = mad(x, 1 / pi, 0.5) + ROUNDER_F64
    return shifted_sine_f64(x, rounded, (rounded - ROUNDER_F64) - 0.5, 1)
}

fn tan_f32(x: f32) -> f32 {
    let n, r = quarter_turns_f32(x)
    return tangent_at(is_odd_f32(n), r, tan_tail_f32(r * r))
}

fn tan_f64(x: f64) -> f64 {
    let n, r = quarter_turns_f64(x)
    return tangent_at(is_odd_f64(n), r, tan_tail_f64(r * r))
}

# sin(x + shift pi/2), which is sin(x - halves pi), negated if the integer in `rounded` is odd.
fn shifted_sine_f32(x: f32, rounded: f32, halves: f32, shift: u32) -> f32 {
    let coarse = mad(halves, -2 * HALF_PI_1_F32, x)
    let r = mad(halves, -2 * HALF_PI_3_F32, mad(halves, -2 * HALF_PI_2_F32, coarse))
    var result = negated_if_odd_f32(wide_sine(r, WIDE_SIN_LEAD_F32, wide_sin_tail_f32(r * r)), bitcast(u32, rounded))
    if not has_fma() or abs(x) >= HUGE_ANGLE_F32 {
        let n, t = quarter_turns_f32(x)
        let value = sine_or_cosine(is_odd_f32(n + shift), t, sin_tail_f32(t * t), cos_tail_f32(t * t))
        result = negated_if_odd_f32(value, (n + shift) >> 1)
    }
    return result
}

fn shifted_sine_f64(x: f64, rounded: f64, halves: f64, shift: u64) -> f64 {
    let coarse = mad(halves, -2 * HALF_PI_1_F64, x)
    let r = mad(halves, -2 * HALF_PI_3_F64, mad(halves, -2 * HALF_PI_2_F64, coarse))
    var result = negated_if_odd_f64(wide_sine(r, WIDE_SIN_LEAD_F64, wide_sin_tail_f64(r * r)), bitcast(u64, rounded))
    if not has_fma() or abs(x) >= HUGE_ANGLE_F64 {
        let n, t = quarter_turns_f64(x)
        let value = sine_or_cosine(is_odd_f64(n + shift), t, sin_tail_f64(t * t), cos_tail_f64(t * t))
        result = negated_if_odd_f64(value, (n + shift) >> 1)
    }
    return result
}

# In this order, the errors before the last rounding stay below half the gap above 1, so the result never passes 1.
fn wide_sine(r, lead, tail) {
    let square = r * r
    return mad(r, mad(square, lead, square * square * tail), r)
}

fn sine_or_cosine(is_cosine, r, sin_tail, cos_tail) {
    # Adding 0 makes the cube of -0 positive. Times the negative tail it is -0 again, and so is the sine.
    let cube = mad(r * r, r, 0.0)
    return where(is_cosine, mad(r * r, cos_tail, 1.0), mad(cube, sin_tail, r))
}

fn tangent_at(is_cotangent, r, tail) {
    let tangent = mad(r * r * r, tail, r)
    return where(is_cotangent, -1 / tangent, tangent)
}

# By way of the sign bit, which is what a blend instruction reads.
fn is_odd_f32(n: u32) -> bool => bitcast(i32, n << 31) < 0
fn is_odd_f64(n: u64) -> bool => bitcast(i64, n << 63) < 0

fn negated_if_odd_f32(x: f32, n: u32) -> f32 => bitcast(f32, bitcast(u32, x) ^ (n << 31))
fn negated_if_odd_f64(x: f64, n: u64) -> f64 => bitcast(f64, bitcast(u64, x) ^ (n << 63))

# Gives n and r. For an infinity, r is NaN.
fn quarter_turns_f32(x: f32) -> (u32, f32) {
    let rounded = mad(x, TWO_OVER_PI, ROUNDER_F32)
    let turns = rounded - ROUNDER_F32
    var n = bitcast(u32, rounded)
    var r = mad(turns, -HALF_PI_3_F32, mad(turns, -HALF_PI_2_F32, mad(turns, -HALF_PI_1_F32, x)))
    if not has_fma() {
        r = f32(minus_quarter_turns(f64(x), f64(turns)))
    }
    if abs(x) >= HUGE_ANGLE_F32 {
        let wide_n, wide_r = huge_quarter_turns(f64(x))
        n, r = u32(wide_n), f32(wide_r)
    }
    return n, r
}

fn quarter_turns_f64(x: f64) -> (u64, f64) {
    let rounded = mad(x, TWO_OVER_PI, ROUNDER_F64)
    var n = bitcast(u64, rounded)
    var r = minus_quarter_turns(x, rounded - ROUNDER_F64)
    if abs(x) >= HUGE_ANGLE_F64 {
        n, r = huge_quarter_turns(x)
    }
    return n, r
}

# x - turns pi/2, with in effect one rounding.
fn minus_quarter_turns(x: f64, turns: f64) -> f64 {
    var r = mad(turns, -HALF_PI_3_F64, mad(turns, -HALF_PI_2_F64, mad(turns, -HALF_PI_1_F64, x)))
    if not has_fma() {
        let head, error = sum_with_error(x - turns * SHORT_HALF_PI_1_F64, turns * -SHORT_HALF_PI_2_F64)
        r = (head - (turns * SHORT_HALF_PI_3_F64 - error)) - turns * SHORT_HALF_PI_4_F64
    }
    return r
}

# Payne and Hanek's reduction. x is an integer times a power of two, so the leading bits of 2/pi only add whole turns,
# and the next 192 decide. Their product with x is kept in fixed point, with 2 bits before the point and 126 after; no
# f64 cancels more than 62 of those.
fn huge_quarter_turns(x: f64) -> (u64, f64) {
    let bits = bitcast(u64, abs(x))
    let significand = (bits & (2 ** 52 - 1)) | 2 ** 52
    let first_bit = at_least(i64(bits >> 52) - 1013, 0)
    let upper = two_over_pi_bits(first_bit)
    let middle = two_over_pi_bits(first_bit + 64)
    let lower = two_over_pi_bits(first_bit + 128)

    let partial = significand * middle
    let low = partial + upper_product(significand, lower)
    let high = significand * upper + upper_product(significand, middle) + u64(low < partial)
    let n = (high + 2 ** 61) >> 62

    let coarse = f64(bitcast(i64, high - (n << 62)) >> 11) * (1 / 2 ** 51)
    let fine = f64(i64(((high & (2 ** 11 - 1)) << 42) | (low >> 22))) * (1 / 2 ** 104)
    let finest = f64(i64(low & (2 ** 22 - 1))) * (1 / 2 ** 126)
    let fraction, fraction_error = sum_with_error(coarse, fine)
    let angle, angle_error = product_with_error(fraction, HALF_PI_1_F64)
    let r = angle + (angle_error + fraction * HALF_PI_2_F64 + (fraction_error + finest) * HALF_PI_1_F64)
    return where(x < 0, ~n + 1, n), where(abs(x) < inf, where(x < 0, -r, r), nan)
}

fn two_over_pi_bits(first: i64) -> u64 {
    let word, offset = first >> 6, u64(first & 63)
    return (TWO_OVER_PI_WORDS[word] << offset) | (TWO_OVER_PI_WORDS[word + 1] >> (64 - offset))
}

# The upper 64 bits of a b.
fn upper_product(a: u64, b: u64) -> u64 {
    let mask = 2 ** 32 - 1
    let first = (a >> 32) * (b & mask) + (((a & mask) * (b & mask)) >> 32)
    let second = (a & mask) * (b >> 32) + (first & mask)
    return (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32)
}
