# A matrix larger than the cache, times a vector.
export fn matvec(a: f32[n, m], x: f32[m]) -> f32[n] => a @ x

export fn matvec_broadcast(a: f32[n, m], x: f32[m]) -> f32[n] => sum(a * x, axis=1)

export fn matvec_comprehension(a: f32[n, m], x: f32[m]) -> f32[n] => [sum(a[i, j] * x[j] for j in 0..m) for i in 0..n]

export fn matvec_loops(a: f32[n, m], x: f32[m]) -> f32[n] {
    var y = zeros(f32[n])
    for i in 0..n, j in 0..m {
        y[i] += a[i, j] * x[j]
    }
    return y
}
