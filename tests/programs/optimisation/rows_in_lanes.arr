# Where each lane has a row of its own, it loads and stores a run of elements at a time.
export fn swapped(rgb: u8[n, 3]) -> u8[n, 3] => [[rgb[i, 2], rgb[i, 0] + 1, rgb[i, 1]] for i in 0..n]
export fn running(x: f32[n, m]) -> f32[n, m] => cumsum(x, axis=1)
export fn smoothed(inout x: f64[n, m]) {
    parfor i in 0..n {
        for j in 1..m {
            x[i, j] -= x[i, j - 1]
        }
    }
}
export fn nearest(points: f32[n, d], centres: f32[k + 1, d]) -> i64[n] {
    return [argmin([sum((points[i] - centres[c]) ** 2) for c in 0..k + 1]) for i in 0..n]
}
export fn turned_product(a: f32[n, p], b: f32[m, p]) -> f32[n, m] => a @ b.T
export fn pulled(x: f32[n, 3]) -> f32[n, 3] => [sum((x[j] - x[i]) * x[j, 0] for j in 0..n) for i in 0..n]

#> for n, m in ((0, 5), (5, 0), (1, 1), (17, 3), (64, 16), (131, 37), (1003, 70)):
#>     x, others = rng.integers(-4, 5, (n, m)), rng.integers(-4, 5, (21, m))
#>     rgb = rng.integers(0, 9, (n, 3))
#>     same(swapped(rgb), rgb[:, [2, 0, 1]] + [0, 1, 0])
#>     same(running(x), x.cumsum(1))
#>     signs = (-1) ** np.arange(m)
#>     found = x.astype("f8")
#>     smoothed(found)
#>     same(found, (x * signs).cumsum(1) * signs)
#>     same(nearest(x, others), ((x[:, None] - others) ** 2).sum(2).argmin(1))
#>     same(turned_product(x, others), x @ others.T)
#>     same(pulled(rgb), ((rgb - rgb[:, None]) * rgb[:, :1]).sum(1))

# The second element of a run is in range only if its own check passes.
export fn pairs(a: f32[n, m], at: i64[k]) -> f32[n] {
    return [sum(sin(a[i, at[j]]) * a[i, at[j] + 1] for j in 0..k) for i in 0..n]
}

#> for n in (8, 16, 32, 64):
#>     close(pairs(np.ones((n, 9)), [7, 0]), np.full(n, 2 * np.sin(1)))
#>     fails("INDEX", pairs, np.ones((n, 9)), [8])

# Each lane has a search of its own, whose places are kept in 32 bits.
export fn nearest_from(p: f32[n], q: f32[m], first: i64) -> i64[n] {
    return [argmin(abs(p[i] - q[j - first]) for j in first..first + m) for i in 0..n]
}

#> for n, m in ((1, 1), (70, 1), (70, 33)):
#>     p, q = rng.integers(0, 9, n).astype("f4"), rng.integers(0, 9, m).astype("f4")
#>     p[::5], p[1::7] = np.inf, np.nan
#>     same(nearest_from(p, q, 2**40), np.abs(p[:, None] - q).argmin(1) + 2**40)
