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

# A fill keeps just what the next nest does not overwrite.
export fn by_columns(x: f32[n, m]) -> f32[n, m] {
    var y = full(f32[n, m], 7)
    for j in 0..m, i in 0..n {
        y[i, j] = x[i, j] + 1
    }
    return y
}
export fn framed(x: i32[n, m, k], top: i64, left: i64, rows: i64, columns: i64) -> i32[n, m, k] {
    var y = full(i32[n, m, k], 7)
    for i in 0..rows, j in 0..columns, p in 1..k {
        y[top + i, left + j, p] = x[i, j, p]
    }
    return y
}
export fn overwritten_if(x: i64[n, m], times: i64) -> (i64[n, m], i64[n, m]) {
    var y = ones(i64[n, m])
    var z = ones(i64[n, m])
    for t in 0..times, j in 0..m, i in 0..n {
        y[i, j] = x[i, j] + t
    }
    for j in 0..m, i in 0..n {
        z[i, j] = x[i, j] + z[n - 1 - i, j]
    }
    return y, z
}

#= by_columns nests=1
#> x = rng.integers(0, 5, (5, 9, 4))
#> same(by_columns(x[0]), x[0] + 1)
#> for top, left, rows, columns in ((0, 0, 5, 9), (1, 2, 3, 4), (4, 0, 1, 9), (-9, 2, 3, 0), (1 << 62, -5, 0, 4)):
#>     wanted = np.full(x.shape, 7)
#>     if rows * columns:
#>         wanted[top:top + rows, left:left + columns, 1:] = x[:rows, :columns, 1:]
#>     same(framed(x, top, left, rows, columns), wanted)
#> fails("INDEX", framed, x, 3, 0, 3, 1)
#> same(overwritten_if([[2], [3]], 0), ([[1], [1]], [[3], [6]]))
#> same(overwritten_if([[2], [3]], 2), ([[3], [4]], [[3], [6]]))
