# Slices whose step or length is known only at run time can still belong to one iteration.
export fn interleaved(a: f64[p, q]) -> f64[p * q] {
    var y = zeros(f64[p * q])
    parfor j in 0..q { y[j::q] = a[:, j] }
    return y
}
export fn rows(a: f64[p, q]) -> f64[p * q] {
    var y = zeros(f64[p * q])
    parfor i in 0..p { y[i * q:(i + 1) * q] = a[i] }
    return y
}
export fn blocks(inout y: f64[n], width: i64) {
    parfor start in 0..n step width { y[start:start + width] = start }
}
export fn numbered(n: i64, m: i64) -> i64[n * m] {
    var y = zeros(i64[n * m])
    parfor i in 0..n, j in 0..m { y[i * m + j] = j * n + i }
    return y
}

#> a = rng.random((701, 303))
#> same((interleaved(a), rows(a)), (a.ravel(), a.ravel()))
#> y = np.ones(500_003)
#> blocks(y, 1000)
#> same(y, np.arange(y.size) // 1000 * 1000)
#> same(numbered(2, 3), [0, 2, 4, 1, 3, 5])
