# Updates that meet at one element stay apart from other uses of their array, and an index that wraps is not affine.
export fn two_tallies(p: u8[n], inout h: i64[2, 256]) {
    for i in 0..n { h[0, p[i]] += 1 }
    for i in 0..n { h[1, p[i]] = max(h[1, p[i]], i) }
}
export fn low_bits(x: i64[n], inout c: i64[4]) {
    for i in 0..n { c[((i << 62) >> 62) + 2] += x[i] }
}
export fn row_maxima(a: f64[n, m]) -> f64[n, m] {
    var x = a
    x = max(x, axis=1, keepdims=true)
    return x
}
export fn less_first(x: f32[n, m]) -> f32[n, m] => [x[i, j] - x[i, 0] for i in 0..n, j in 0..m]

#> p, h = rng.integers(0, 4, 3_000_000, dtype=np.uint8), np.zeros((2, 256), np.int64)
#> two_tallies(p, h)
#> same((h[0], h[1, p[-1]]), (np.bincount(p, minlength=256), p.size - 1))
#> c = np.zeros(4, np.int64)
#> low_bits(np.ones(3_000_000), c)
#> same(c, [750_000] * 4)
#> same(row_maxima([[1, 2], [4, 3]]), [[2, 2], [4, 4]])
#> x = rng.random((37, 100_001), dtype=np.float32)
#> want = x - x[:, :1]
#> same(less_first(x, out=[x]), want)
