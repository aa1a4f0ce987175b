# Functions of one complex scalar, of either precision. Branch cuts lie where they do in C and NumPy, and the sign of a
# zero chooses the side.

const LN2 = 0.6931471805599453

fn complex_abs(z) => hypot(real(z), imag(z))
fn complex_angle(z) => atan2(imag(z), real(z))
fn complex_conj(z) => complex(real(z), -imag(z))
fn complex_round(z) => complex(round(real(z)), round(imag(z)))
fn complex_isnan(z) => isnan(real(z)) | isnan(imag(z))
fn complex_isinf(z) => isinf(real(z)) | isinf(imag(z))
fn complex_isfinite(z) => isfinite(real(z)) & isfinite(imag(z))

# Chooses by whether the size of z could lose bits as a subnormal, or overflow.
fn by_size(z, if_tiny, usually, if_huge) {
    let large = max(abs(real(z)), abs(imag(z)))
    return where(large < 1 / 2 ** 100, if_tiny, where(large > 2 ** 100, if_huge, large.dtype(usually)))
}

# z times a power of four, so that its size does neither.
fn rescaled(z) => z * by_size(z, 2 ** 54, 1, 0.25)

fn log_of_size(z) => log(abs(rescaled(z))) + by_size(z, -54 * LN2, 0, 2 * LN2)

fn complex_sign(z) {
    let if_infinite = complex(sign(real(z)) * isinf(real(z)), sign(imag(z)) * isinf(imag(z)))
    let direction = where(isinf(z), if_infinite, rescaled(z))
    return where(z == 0, z, direction / abs(direction))
}

fn times_i(z) => complex(-imag(z), real(z))
fn over_i(z) => complex(imag(z), -real(z))

# A zero stays a zero, even beside an infinity.
fn scaled(factor, x) => where(x == 0, x * copysign(1, factor), factor * x)

# Dividing through by the divisor's larger part first keeps its square from overflowing.
fn complex_divide(a, b) {
    let swaps = abs(real(b)) < abs(imag(b))
    let large, small = where(swaps, imag(b), real(b)), where(swaps, real(b), imag(b))
    let first, second = where(swaps, imag(a), real(a)), where(swaps, real(a), imag(a))
    let ratio = where(small == 0, small, small / large)
    let divisor = large + small * ratio
    let crossed = where(swaps, first * ratio - second, second - first * ratio)
    return complex(first + second * ratio, crossed) / divisor
}

# The root's larger part is found without cancellation, and the smaller one from that.
fn complex_sqrt(z) {
    let x, y = real(z), imag(z)
    let near = rescaled(z)
    let large = sqrt((abs(real(near)) + abs(near)) / 2) * by_size(z, 1 / 2 ** 27, 1, 2)
    let small = where(large == 0, 0, abs(y) / (2 * large))
    let root = complex(where(x < 0, small, large), copysign(where(x < 0, large, small), y))
    return where(isinf(y), complex(inf, y), root)
}

fn complex_rsqrt(z) => 1 / sqrt(z)

# along * cos(y) + i * across * sin(y). Where the two factors have overflowed they are equally large, and a part may
# still be finite. `fourth_root` gives that root of their true size; a square root could overflow too.
fn turned(along, across, y, fourth_root) {
    let cosine, sine = cos(y), sin(y)
    if not isinf(along) { return complex(along * cosine, scaled(across, sine)) }
    let root = fourth_root()
    let grown = fn(part) => where(part == 0, part, part * root * root * root * root)
    return complex(grown(copysign(1, along) * cosine), grown(copysign(1, across) * sine))
}

fn complex_exp(z) {
    let size = exp(real(z))
    return turned(size, size, imag(z), fn() => exp(real(z) / 4))
}

fn complex_exp2(z) {
    let size = exp2(real(z))
    return turned(size, size, imag(z) * LN2, fn() => exp2(real(z) / 4))
}

fn complex_expm1(z) {
    let x, y = real(z), imag(z)
    return complex(expm1(x) * cos(y) - 2 * sin(y / 2) ** 2, scaled(exp(x), sin(y)))
}

# Near the unit circle, the logarithm comes from how far the squared size is from 1.
fn complex_log(z) {
    let large, small = max(abs(real(z)), abs(imag(z))), min(abs(real(z)), abs(imag(z)))
    let magnitude = log1p((large - 1) * (large + 1) + small * small) / 2 if 0.75 < abs(z) < 1.5 else log_of_size(z)
    return complex(magnitude, angle(z))
}

fn complex_log2(z) => log(z) * LOG2_E
fn complex_log10(z) => log(z) * 0.4342944819032518

fn complex_log1p(z) {
    let x, y = real(z), imag(z)
    let magnitude = log1p(x * (2 + x) + y * y) / 2 if abs(z) < 0.5 else log_of_size(complex(1 + x, y))
    return complex(magnitude, atan2(y, 1 + x))
}

# As in NumPy, a small whole exponent multiplies out, so that 1j ** 2 is exactly -1.
fn complex_power(base, exponent) {
    let count = real(exponent)
    if imag(exponent) != 0 or count != trunc(count) or not abs(count) < 100 {
        return where(base == 0, where(count > 0, 0, complex(count * nan, nan)), exp(exponent * log(base)))
    }
    var result = base.dtype(1)
    var square = base
    var rest = i32(abs(count))
    while rest != 0 {
        result = where(rest & 1 == 1, result * square, result)
        square *= square
        rest >>= 1
    }
    return 1 / result if count < 0 else result
}

# Far from 0, sinh(x) and cosh(x) have the size e^|x| / 2.
fn hyperbolic(along, across, z) => turned(along, across, imag(z), fn() => exp(abs(real(z)) / 4) * 0.5 ** 0.25)

fn complex_sinh(z) => hyperbolic(sinh(real(z)), cosh(real(z)), z)
fn complex_cosh(z) => hyperbolic(cosh(real(z)), sinh(real(z)), z)
fn complex_sin(z) => over_i(sinh(times_i(z)))
fn complex_cos(z) => cosh(times_i(z))
fn complex_tan(z) => over_i(tanh(times_i(z)))

# The addition theorem, with 1 - tanh(x)^2 taken from cosh, which does not cancel.
fn complex_tanh(z) {
    let h, t = tanh(real(z)), tan(imag(z))
    return complex(h * (1 + t * t), t / cosh(real(z)) ** 2) / (1 + (h * t) ** 2)
}

# The imaginary part of asin(z) or acos(z), from its sinh. A large one is as large as z, but may have overflowed.
fn arc_height(z, its_sinh) {
    let size = abs(its_sinh)
    return copysign(log_of_size(z) + LN2 if size > 1e9 else log1p(size + size * size / (1 + hypot(1, size))), its_sinh)
}

# These two are built from the roots of 1 - z and 1 + z, each of which has one of the two branch cuts.
fn roots_beside_one(z) => sqrt(complex(1 - real(z), -imag(z))), sqrt(complex(1 + real(z), imag(z)))

fn complex_asin(z) {
    let below, above = roots_beside_one(z)
    let scale = by_size(z, 1, 1, 0.25)
    return complex(atan2(real(z) * scale, real(below * (above * scale))), arc_height(z, imag(conj(below) * above)))
}

fn complex_acos(z) {
    let below, above = roots_beside_one(z)
    return complex(2 * atan2(real(below), real(above)), arc_height(z, imag(conj(above) * below)))
}

# It is odd in each part, and for positive ones the logarithm's argument does not cancel. The real part has
# reached its limit long before a square could overflow.
fn complex_atan(z) {
    let x, y = abs(real(z)), abs(imag(z))
    let near_x, near_y = at_most(x, 2 ** 60), at_most(y, 2 ** 60)
    let along = atan2(2 * near_x, (1 - near_y) * (1 + near_y) - near_x * near_x) / 2
    let distance = hypot(x, 1 - y)
    let height = (LN2 - log(distance)) / 2 if distance < 1 / 2 ** 60 else log1p(4 * (y / distance) / distance) / 4
    return complex(copysign(along, real(z)), copysign(where(y == inf, 0, height), imag(z)))
}
