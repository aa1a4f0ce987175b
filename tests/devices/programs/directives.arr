# Blocks and threads as a schedule gives them.
export fn blur(a: i32[h, w]) -> i32[h - 2, w - 2] {
    let rows = [a[y, x] + a[y, x + 1] + a[y, x + 2] for y in 0..h, x in 0..w - 2]
    let out = [rows[y, x] + rows[y + 1, x] + rows[y + 2, x] for y in 0..h - 2, x in 0..w - 2]
    return out
}

schedule blur {
    out.split(y, yo, yi, 16).split(x, xo, xi, 32).reorder(yo, xo, yi, xi).gpu_blocks(yo, xo).gpu_threads(yi, xi)
    rows.compute_at(out, xo).gpu_threads(y, x)
}

export fn by_threads(a: i32[h, w]) -> i64[h] {
    let sums = [sum(a[y, x] for x in 0..w) for y in 0..h]
    return sums
}

schedule by_threads {
    sums.gpu_blocks(y).gpu_threads(y)
}

export fn row_by_row(a: i32[h, w]) -> i32[h, w] {
    let out = [2 * a[y, x] for y in 0..h, x in 0..w]
    return out
}

schedule row_by_row {
    out.serial(y).unroll(y, 2).gpu_blocks(x)
}

#> for h, w in ((2, 2), (5, 3), (37, 70)):
#>     a = rng.integers(0, 99, (h, w))
#>     rows = a[:, :-2] + a[:, 1:-1] + a[:, 2:]
#>     same(blur(a), rows[:-2] + rows[1:-1] + rows[2:])
#>     same((by_threads(a), row_by_row(a)), (a.sum(1), 2 * a))
