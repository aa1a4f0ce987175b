# A total that the source keeps in an array moves to a register, and gets its terms in the order of the source.
@fp(strict)
export fn textbook(a: f32[n, p], b: f32[p, m]) -> f32[n, m] {
    var c = ones(f32[n, m])
    for k in 0..p, i in 0..n, j in 0..m {
        c[i, j] += a[i, k] * b[k, j]
    }
    return c
}

export fn into_row(inout y: i64[n], at: i64, x: i64[m]) {
    for j in 0..m {
        y[at] += x[j]
    }
}

export fn shared_bins(x: i64[n, m], bins: u8[n]) -> i64[256] {
    var totals = zeros(i64[256])
    parfor i in 0..n {
        for j in 0..m {
            totals[bins[i]] += x[i, j]
        }
    }
    return totals
}

#> for n, p, m in ((0, 3, 9), (9, 0, 9), (1, 5, 70), (13, 600, 65), (131, 70, 131)):
#>     a, b = rng.standard_normal((n, p), np.float32), rng.standard_normal((p, m), np.float32)
#>     want = np.ones((n, m), "f4")
#>     for k in range(p):
#>         want += a[:, k, None] * b[k]
#>     same(textbook(a, b), want)
#>     x, bins = rng.integers(-9, 9, (n * 50, p)), rng.integers(0, 3, n * 50)
#>     same(shared_bins(x, bins), np.bincount(bins, x.sum(1), 256))
#> y = np.zeros(2, "i8")
#> into_row(y, 1, [3, 4])
#> into_row(y, 5, [])
#> same(y, [0, 7])
#> fails("INDEX", into_row, y, 2, [1])

# Several totals of one array, under a condition.
export fn pulls(p: f64[n, 3], at: i64) -> f64[n, 3] {
    var f = ones(f64[n, 3])
    parfor i in 0..n {
        for j in 0..n {
            if p[j, 0] > p[i, 0] {
                f[i] += p[j] - p[i]
            }
        }
        for j in 0..n {
            if p[j, 0] > 100 {
                f[i, at] = p[j, 1]
            }
        }
    }
    return f
}

#> for n in (0, 1, 37):
#>     p = rng.integers(-5, 5, (n, 3))
#>     same(pulls(p, 1 << 40), 1 + ((p - p[:, None]) * (p[:, :1] > p[:, None, :1])).sum(1))
#> same(pulls([[101, 7, 0]], 2), [[1, 1, 7]])
#> fails("INDEX", pulls, [[101, 7, 0]], 3)
