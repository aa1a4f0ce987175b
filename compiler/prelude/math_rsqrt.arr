# The reciprocal square root.

const SMALLEST_NORMAL_F32 = 2.0 ** -126

# With e = 1 - x y^2, the result is y / sqrt(1 - e) = y (1 + e/2 + 3e^2/8 + ...), and e is below 2^-10. That takes a
# third of the time of a square root and a division. At 0, infinity and the subnormals, x y is NaN or infinity.
fn rsqrt_f32(x: f32) -> f32 {
    if not has_fma() {
        return 1 / sqrt(x)
    }
    let y = rsqrt_estimate(x)
    let root = x * y
    let e = mad(root, -y, 1.0)
    # That leaves infinity, where y is 0 and any finite e will do.
    if known_at_least(x, SMALLEST_NORMAL_F32) {
        return refine_rsqrt(y, e if e < 1 else 1)
    }
    var result = refine_rsqrt(y, e)
    if not root < inf {
        result = 1 / sqrt(x)
    }
    return result
}

fn refine_rsqrt(y: f32, e: f32) -> f32 => mad(y * e, mad(e, 0.375, 0.5), y)

fn rsqrt_f64(x: f64) -> f64 => 1 / sqrt(x)
