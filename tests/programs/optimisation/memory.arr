# Updates happen in place, and results are computed in the caller's memory.
export fn axpy(a: f32, x: f32[n], inout y: f32[n]) { y += a * x }
export fn squashed(inout x: f64[n]) { x[:] = tanh(x) * x }
export fn running(x: f64[n]) -> f64[n] => cumsum(x)
export fn bordered(n: i64) -> i32[n, n] {
    var a = ones(i32[n, n])
    a[1:-1, 1:-1] = 0
    return a
}
export fn triple(p: f32[n, 3]) -> f32[n, 3] => [p[i] / sqrt(sum(p[i] * p[i])) for i in 0..n]
# The old values are still needed, so this one takes a temporary.
export fn smoothed(inout x: f64[n]) { x[1:-1] = x[:-2] + x[2:] }

#= axpy loops=1 allocations=0
#= squashed loops=1 allocations=0
# The one allocation holds a total for each chunk.
#= running allocations=2
#= bordered allocations=0
#= triple loops=1 allocations=0
#= smoothed allocations=1

#> x = rng.random(1001)
#> y = x.copy(); squashed(y); close(y, np.tanh(x) * x)
#> close(running(x), np.cumsum(x))
#> same(bordered(3), [[1, 1, 1], [1, 0, 1], [1, 1, 1]])
#> p = rng.random((101, 3))
#> close(triple(p), p / np.linalg.norm(p, axis=1, keepdims=True))
