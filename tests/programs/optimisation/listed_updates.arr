# What leads up to colliding updates runs in lanes, and the updates follow one by one.
export fn binned(x: f32[n], y: f32[n]) -> (i64[8, 8], f64) {
    var counts = zeros(i64[8, 8])
    var total: f64 = 0
    parfor i in 0..n {
        counts[clip(i64(x[i] * 8), 0, 7), clip(i64(y[i] * 8), 0, 7)] += 1
        total += f64(x[i])
    }
    return counts, total
}
export fn deposited(x: f64[n], m: i64) -> f64[m] {
    var grid = zeros(f64[m])
    parfor i in 0..n {
        let cell = i64(floor(x[i]))
        if x[i] >= 0 {
            grid[cell] += 1 - (x[i] - f64(cell))
            grid[cell + 1] += x[i] - f64(cell)
        }
    }
    return grid
}
export fn per_row(x: f32[k, n]) -> i32[k, 4] {
    var counts = zeros(i32[k, 4])
    parfor row in 0..k, i in 0..n {
        counts[row, clip(i64(sqrt(x[row, i]) * 4), 0, 3)] += 1
    }
    return counts
}

#= binned lanes>=4
#> for n in (0, 1, 255, 256, 257, 100_003):
#>     x, y = rng.integers(-2, 18, (2, n)) / 16
#>     wanted = np.zeros((8, 8), int)
#>     np.add.at(wanted, tuple(np.clip((np.array([x, y]) * 8).astype(int), 0, 7)), 1)
#>     counts, total = binned(x, y)
#>     same(counts, wanted)
#>     same(total, x.sum())
#>     at = 4 * x[x >= 0]
#>     same(deposited(4 * x, 6), np.bincount(at.astype(int), 1 - at % 1, 6) + np.bincount(at.astype(int) + 1, at % 1, 6))
#>     rows = rng.integers(0, 4, (19, n % 1000))
#>     same(per_row((rows / 4) ** 2), [np.bincount(row, minlength=4) for row in rows])
#> fails("INDEX", deposited, np.r_[np.ones(999), 5], 6)
