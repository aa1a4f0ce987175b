# Scales each vector to the length 1.
@ufunc
export fn normalize<T: f32 | f64>(v: T[d]) -> T[d] => v / sqrt(sum(v * v))

# The length of the vector (a, b). With `reduce`, that of a vector of any size.
@ufunc @identity(0)
export fn length<T: f32 | f64>(a: T, b: T) -> T => hypot(a, b)

# For each point, the number of the nearest centre.
export fn nearest(points: f64[n, d], centres: f64[k, d]) -> i64[n] {
    return [argmin(sum((centres - points[i]) ** 2, axis=1)) for i in 0..n]
}
