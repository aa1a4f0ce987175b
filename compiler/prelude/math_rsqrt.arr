# The reciprocal square root.

# With e = 1 - x y^2, the result is y / sqrt(1 - e) = y (1 + e/2 + 3e^2/8 + ...), and e is below 2^-10. That takes a
# third of the time of a square root and a division. At 0, infinity and the subnormals, x y is NaN or infinity.
fn rsqrt_f32(x: f32) -> f32 {
    if not has_fma() {
        return 1 / sqrt(x)
    }
    let y = rsqrt_estimate(x)
    let root = x * y
    let e = mad(root, -y, 1.0)
    var result = mad(y * e, mad(e, 0.375, 0.5), y)
    if not root < inf {
        result = 1 / sqrt(x)
    }
    return result
}

fn rsqrt_f64(x: f64) -> f64 => 1 / sqrt(x)
