# Orders that need temporary arrays, and groups that fit no vector.
export fn nearest(points: f32[n, d], centres: f32[k, d]) -> i64[n] {
    let best = [argmin(sum((points[i, a] - centres[c, a]) ** 2 for a in 0..d) for c in 0..k) for i in 0..n]
    return best
}
schedule nearest {
    best.split(i, block, point, 16).reorder(block, c, a, point).vectorize(point).parallel(block)
}
export fn by_loops(a: f64[n, p], b: f64[p, m]) -> f64[n, m] {
    var c = zeros(f64[n, m])
    for i in 0..n, j in 0..m, k in 0..p { c[i, j] += a[i, k] * b[k, j] }
    return c
}
schedule by_loops {
    for_i.split(k, front, depth, 5).reorder(front, i, depth, j).reorder(i, front).vectorize(j, 12)
}
export fn whole_sum(a: i32[n, m]) -> i64 {
    let total = sum(a[i, j] * (i + 1) for i in 0..n, j in 0..m)
    return total
}
schedule whole_sum {
    total.split(j, tile, lane, 6).reorder(lane, tile, i).unroll(i, 3)
}
export fn flat_sum(a: i32[n, m]) -> i64 {
    let total = sum(a[i, j] * (i + 1) for i in 0..n, j in 0..m)
    return total
}
schedule flat_sum {
    total.collapse(i, j, both).vectorize(both, 4).unroll(both, 3).parallel(both)
}
# A running value keeps its order in each column.
export fn running(a: f32[n, m]) -> f32[n, m] {
    var out = a
    for j in 0..m, i in 1..n { out[i, j] = 0.5 * out[i - 1, j] + a[i, j] }
    return out
}
schedule running {
    for_j.reorder(i, j).vectorize(j, 8).unroll(i, 2)
}
# Totals in memory are as accurate as blocked ones.
export fn long_columns(n: i64, a: f32[m]) -> f32[m] {
    let sums = [sum(a[j] + f32(i < 0 - j) for i in 0..n) for j in 0..m]
    return sums
}
schedule long_columns {
    sums.reorder(i, j).serial(i)
}
const TILE = 4
export fn guarded(a: f32[n, m]) -> f32[n] {
    let rows = sum(a * a, axis=1)
    return rows
}
schedule guarded {
    rows.when(m < 2 * TILE).vectorize(d0, 8)
    rows.when(n == 1).parallel(d1)
    rows.split(d0, group, row, TILE).unroll(row).vectorize(d1, 8)
}
# Another order must not read an input after the result has replaced it.
export fn centred(a: f32[n, m]) -> f32[n, m] {
    let out = [a[i, j] - a[i, 0] for i in 0..n, j in 0..m]
    return out
}
schedule centred {
    out.reorder(j, i)
}

#> for n, m in ((0, 3), (3, 0), (1, 1), (1, 9), (5, 7), (33, 26), (700, 131)):
#>     a, b = rng.integers(-4, 5, (n, m)), rng.integers(-4, 5, (m, 13))
#>     same(nearest(a, b.T), ((a[:, None] - b.T) ** 2).sum(2).argmin(1))
#>     same(by_loops(a, b), a @ b)
#>     for total in (whole_sum, flat_sum):
#>         same(total(a), a.sum(1) @ np.arange(1, n + 1))
#>     want = a.astype("f4")
#>     for i in range(1, n):
#>         want[i] += np.float32(0.5) * want[i - 1]
#>     same(running(a), want)
#>     same(guarded(a), (a * a).sum(1))
#>     both = a.astype("f4")
#>     same(centred(both, out=[both]), a - a[:, :1])
#> same(long_columns(20_000_000, [1, 2]), [2e7, 4e7])

# Each lane keeps a total of its own.
export fn by_lanes(x: f32[n]) -> (f32, i64) {
    let total = sum(x[i] for i in 0..n)
    let least = argmin(x[i] for i in 0..n)
    return total, least
}
schedule by_lanes {
    total.split(i, step, lane, 16).reorder(lane, step).vectorize(lane)
    least.split(i, step, lane, 5).reorder(lane, step).parallel(lane)
}

#> for n in (1, 16, 1001):
#>     x = rng.integers(-4, 5, n)
#>     same(by_lanes(x), (x.sum(), x.argmin()))

# The check of b[i, 0] stands between the loops, and must move in with the load.
export fn checked_between(b: i64[n, m]) -> i64[n, 5] {
    let spread = [b[i, b[i, 0]] + j for i in 0..n, j in 0..5]
    return spread
}

schedule checked_between { spread.reorder(j, i) }

#> same(checked_between([[1, 7], [0, 9]]), [[7, 8, 9, 10, 11], [0, 1, 2, 3, 4]])
#> fails("INDEX", checked_between, [[1, 7], [2, 9]])
#> fails("INDEX", checked_between, np.zeros((2, 0), np.int64))
