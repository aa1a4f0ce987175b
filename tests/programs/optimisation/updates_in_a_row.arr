# Updates of one element that follow each other become one store, unless something else may meet that element.
export fn small_products(a: f32[n, 4, 4], b: f32[n, 4, 4]) -> f32[n, 4, 4] {
    var c = zeros(f32[n, 4, 4])
    for e in 0..n, i in 0..4, j in 0..4, k in 0..4 {
        c[e, i, j] += a[e, i, k] * b[e, k, j]
    }
    return c
}

@fp(strict)
export fn in_turns(inout c: f64[n, 3], a: f64[n, 3, 3]) {
    for e in 0..n, k in 0..3, j in 0..3 {
        c[e, j] += a[e, k, j]
        c[e, j] *= 1.5
    }
}

export fn shared_bins(bins: u8[n], x: i64[n]) -> i64[256] {
    var totals = zeros(i64[256])
    parfor i in 0..n {
        totals[bins[i]] += x[i]
        totals[bins[i]] += 1
    }
    return totals
}

export fn maybe_the_same(inout y: i64[256], p: u8, q: u8) -> i64 {
    y[p] = 1
    y[q] += 10
    y[p] *= 3
    let seen = y[q]
    y[p] += 100
    return seen
}

export fn up_to_a_failure(inout y: i64[2], limit: i64) {
    y[0] += 1
    assert limit > 0
    y[0] += 2
}

export fn never_wraps(x: i64[n]) -> i64[n] => [x[i % n] + x[(i + 1) % n] for i in 0..n]

#> for n in (0, 1, 19, 70_000):
#>     a, b = rng.standard_normal((2, n, 4, 4), np.float32)
#>     close(small_products(a, b), a @ b)
#>     c, terms = rng.standard_normal((n, 3)), rng.standard_normal((n, 3, 3))
#>     want = c
#>     for k in range(3):
#>         want = (want + terms[:, k]) * 1.5
#>     in_turns(c, terms)
#>     same(c, want)
#>     x = rng.integers(0, 100, n)
#>     same(never_wraps(x), x + np.roll(x, -1))
#> bins, x = rng.integers(0, 3, 500_000, np.uint8), rng.integers(0, 100, 500_000)
#> same(shared_bins(bins, x), np.bincount(bins, x + 1, 256).astype(int))
#> for q, seen, want in ((0, 33, [133, 5]), (1, 15, [103, 15])):
#>     y = np.full(256, 5)
#>     same(maybe_the_same(y, 0, q), seen)
#>     same(y[:2], want)
#> y = np.zeros(2, int)
#> fails("ASSERT", up_to_a_failure, y, 0)
#> same(y, [1, 0])

#= small_products lanes>=8
#= shared_bins threaded=1
