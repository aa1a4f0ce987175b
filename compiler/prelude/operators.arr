# The operators that take more than an instruction: // and % of floats, and ** of integers.

fn modulo_f32(a: f32, b: f32) -> f32 => remainder_like_divisor(fmod_f32(a, b), b)
fn modulo_f64(a: f64, b: f64) -> f64 => remainder_like_divisor(fmod_f64(a, b), b)
fn floor_divide_f32(a: f32, b: f32) -> f32 => quotient_rounded_down(a, b, fmod_f32(a, b))
fn floor_divide_f64(a: f64, b: f64) -> f64 => quotient_rounded_down(a, b, fmod_f64(a, b))

# C's remainder has the sign of the dividend.
fn opposes(remainder, divisor) => (remainder != 0) & ((remainder < 0) != (divisor < 0))

fn remainder_like_divisor(remainder, divisor) {
    let moved = where(opposes(remainder, divisor), remainder + divisor, remainder)
    return where(remainder == 0, copysign(0, divisor), moved)
}

# floor(a / b) would be wrong where the division rounds up to a whole number, as 1 / 0.1 does.
fn quotient_rounded_down(a, b, remainder) {
    let towards_zero = (a - remainder) / b
    let nearly_whole = where(opposes(remainder, b), towards_zero - 1, towards_zero)
    let below = floor(nearly_whole)
    let whole = where(nearly_whole - below > 0.5, below + 1, below)
    return where(b == 0, a / b, where(nearly_whole == 0, copysign(0, a / b), whole))
}

# Narrower and signed types take the low bits of this.
fn power_u64(base: u64, exponent: u64) -> u64 {
    var result: u64 = 1
    var square = base
    var rest = exponent
    while rest != 0 {
        result = where(rest & 1 == 1, result * square, result)
        square *= square
        rest >>= 1
    }
    return result
}
