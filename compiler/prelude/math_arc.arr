# Inverse trigonometric functions. Each is a multiple of pi/4 plus the same function of a number up to 1/2.

# eighths pi/4 + t + t square tail
fn angle_f32(eighths: f32, t: f32, square: f32, tail: f32) -> f32 {
    let head, error = sum_with_error(eighths * QUARTER_PI_1_F32, t)
    return head + mad(t * square, tail, mad(eighths, QUARTER_PI_2_F32, error))
}

fn angle_f64(eighths: f64, t: f64, square: f64, tail: f64) -> f64 {
    let head, error = sum_with_error(eighths * QUARTER_PI_1_F64, t)
    return head + mad(t * square, tail, mad(eighths, QUARTER_PI_2_F64, error))
}

fn asin_f32(x: f32) -> f32 {
    let eighths, t, square = reduce_arcsine(abs(x))
    return copysign(angle_f32(eighths, t, square, asin_tail_f32(square)), x)
}

fn asin_f64(x: f64) -> f64 {
    let eighths, t, square = reduce_arcsine(abs(x))
    return copysign(angle_f64(eighths, t, square, asin_tail_f64(square)), x)
}

# acos(x) = pi/2 - asin(x)
fn acos_f32(x: f32) -> f32 {
    let eighths, t, square = reduce_arcsine(abs(x))
    return angle_f32(2 - copysign(eighths, x), where(x < 0, t, -t), square, asin_tail_f32(square))
}

fn acos_f64(x: f64) -> f64 {
    let eighths, t, square = reduce_arcsine(abs(x))
    return angle_f64(2 - copysign(eighths, x), where(x < 0, t, -t), square, asin_tail_f64(square))
}

# Above 1/2, asin(a) = pi/2 - 2 asin(sqrt((1 - a) / 2)).
fn reduce_arcsine(a) {
    let is_steep = a > 0.5
    let square = where(is_steep, mad(a, -0.5, 0.5), a * a)
    return where(is_steep, a.dtype(2), 0.0), where(is_steep, sqrt(square) * -2, a), square
}

fn atan_f32(x: f32) -> f32 {
    let eighths, t = reduce_slope(abs(x), f32(1))
    return copysign(angle_f32(eighths, t, t * t, atan_tail_f32(t * t)), x)
}

fn atan_f64(x: f64) -> f64 {
    let eighths, t = reduce_slope(abs(x), f64(1))
    return copysign(angle_f64(eighths, t, t * t, atan_tail_f64(t * t)), x)
}

fn atan2_f32(y: f32, x: f32) -> f32 {
    let eighths, t = reduce_direction(abs(y), abs(x), bitcast(i32, x) < 0, 2 ** 127)
    return copysign(angle_f32(eighths, t, t * t, atan_tail_f32(t * t)), y)
}

fn atan2_f64(y: f64, x: f64) -> f64 {
    let eighths, t = reduce_direction(abs(y), abs(x), bitcast(i64, x) < 0, 2 ** 1023)
    return copysign(angle_f64(eighths, t, t * t, atan_tail_f64(t * t)), y)
}

# Gives eighths and t with atan(rise / run) = eighths pi/4 + atan(t). Near the diagonal, the subtraction is exact.
fn reduce_slope(rise, run) {
    let is_steep = rise > run
    let short, long = where(is_steep, run, rise), where(is_steep, rise, run)
    let is_diagonal = short + short > long
    let t = where(is_diagonal, short - long, short) / where(is_diagonal, short + long, long)
    let eighths = where(is_diagonal, 1.0, where(is_steep, rise.dtype(2), 0.0))
    return eighths, where(is_steep, -t, t)
}

# The same in all directions, and for the lengths that `reduce_slope` cannot add or divide.
fn reduce_direction(height, width, points_left, huge) {
    var rise, run = height, width
    let total = height + width
    if (total == 0) | (total >= huge) {
        let both_infinite = (height == inf) & (width == inf)
        rise = where(both_infinite, 1.0, height * 0.25)
        run = where(both_infinite | (total == 0), 1.0, width * 0.25)
    }
    let eighths, t = reduce_slope(rise, run)
    return where(points_left, 4 - eighths, eighths), where(points_left, -t, t)
}
