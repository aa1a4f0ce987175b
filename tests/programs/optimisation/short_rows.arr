# Whole rows are taken as one range, and a short row is sorted without branches.
export fn scaled(x: f32[a, b, c]) -> (f32[a, b, c], f32) => (2 * x + 1, sum(x * x))
export fn sideways(x: i32[a, b + 2, c]) -> i32[a, b, c] => x[:, 2:] - x[:, :-2]
export fn placed(x: i64[n, m], bias: i64[m]) -> (i64[n, m], i64[n, m]) {
    return x + bias, [x[i, j] + i for i in 0..n, j in 0..m]
}
export fn shifted(inout x: i64[2, n, m]) { x[1, 1:] = x[0, :-1] + x[1, 1:] }

#> for a, b, c in ((0, 2, 3), (2, 3, 0), (1, 1, 1), (5, 7, 3), (301, 203, 5)):
#>     x = rng.integers(-3, 4, (a, b + 2, c))
#>     same(scaled(x)[0], 2 * x + 1)
#>     same(scaled(x)[1], (x * x).sum())
#>     same(sideways(x), x[:, 2:] - x[:, :-2])
#>     rows = x.reshape(a * (b + 2), c)
#>     same(placed(rows, np.arange(c)), [rows + np.arange(c), rows + np.arange(len(rows))[:, None]])
#>     pair = np.stack([rows, 3 * rows])
#>     shifted(pair)
#>     same(pair[1, 1:], rows[:-1] + 3 * rows[1:])

export fn ordered(x: f32[n, 7]) -> f32[n, 7] => sort(x)
export fn median(a: u8[h + 2, w + 2]) -> u8[h, w] => [sort(reshape(a[i:i + 3, j:j + 3], 9))[4] for i in 0..h, j in 0..w]

#> x = rng.choice(np.array([np.nan, -np.inf, -1, -0.0, 0.0, 2, np.inf], "f4"), (999, 7))
#> same(ordered(x).view("u4"), np.sort(x, kind="stable").view("u4"))
#> a = rng.integers(0, 256, (9, 203))
#> same(median(a), np.median(np.lib.stride_tricks.sliding_window_view(a, (3, 3)), axis=(2, 3)))

#= median lanes>=16

# Rows that update each other stay apart, so that each thread gets a private copy.
export fn fluxes(a: f32[n, m], inout b: f32[n, m]) {
    parfor i in 0..n - 1 {
        b[i] += a[i]
        b[i + 1] -= a[i]
    }
}

#> for n, m in ((1, 4), (40, 1), (41, 3), (517, 301), (30001, 5)):
#>     for a in rng.integers(-9, 9, (20, n, m)).astype("f4"):
#>         b = np.zeros((n, m), "f4")
#>         fluxes(a, b)
#>         same(b, np.diff(a[:-1], axis=0, prepend=0, append=0))
