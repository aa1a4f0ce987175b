# The error function and its complement. The polynomial near 0 takes a centred x^2, which keeps its rounding errors
# small at the far end of its range.

fn erf_f32(x: f32) -> f32 =>
    erf_of(x, erf_tail_f32(mad(x, x, -ERF_CENTRE)), erfc_root_f32(at_most(abs(x), ERF_END_F32) - ERF_SPLIT))

fn erf_f64(x: f64) -> f64 =>
    erf_of(x, erf_tail_f64(mad(x, x, -ERF_CENTRE)), erfc_root_f64(at_most(abs(x), ERF_END_F64) - ERF_SPLIT))

# Away from 0, erf needs erfc only to an absolute error. Its eighth root is flat enough for one polynomial, so three
# squarings replace an exponential and a division.
fn erf_of(x, tail, root) {
    let square = root * root
    let fourth = square * square
    return where(abs(x) >= ERF_SPLIT, copysign(mad(-fourth, fourth, 1.0), x), mad(x, tail, x))
}

fn erfc_f32(x: f32) -> f32 {
    let a = at_most(abs(x), ERFC_END_F32)
    let high, low = gaussian_exponent(a, nearest_f32(a * 2 ** 8) * (1 / 2 ** 8), LOG_SQRT_PI_1_F32, LOG_SQRT_PI_2_F32)
    let k, head, tail = exp_parts_f32(high, low)
    let far = scale_f32((1 + (head + tail)) / (a + erfc_shift_f32(a - ERFC_SPLIT)), k)
    return erfc_of(x, erf_tail_f32(mad(x, x, -ERF_CENTRE)), far)
}

fn erfc_f64(x: f64) -> f64 {
    let a = at_most(abs(x), ERFC_END_F64)
    let high, low = gaussian_exponent(a, nearest_f64(a * 2 ** 20) * (1 / 2 ** 20), LOG_SQRT_PI_1_F64, LOG_SQRT_PI_2_F64)
    let k, head, tail = exp_parts_f64(high, low)
    let far = scale_f64((1 + (head + tail)) / (a + erfc_shift_f64(a - ERFC_SPLIT)), k)
    return erfc_of(x, erf_tail_f64(mad(x, x, -ERF_CENTRE)), far)
}

# -(a^2 + offset) in two pieces. `coarse` is a with so few bits that the first piece is exact.
fn gaussian_exponent(a, coarse, offset, offset_low) =>
    mad(-coarse, coarse, -offset), mad(coarse - a, coarse + a, -offset_low)

fn erfc_of(x, erf_tail, far) => where(abs(x) < ERFC_SPLIT, mad(-x, erf_tail, 1 - x), where(x < 0, 2 - far, far))
