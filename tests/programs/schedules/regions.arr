# The part of a producer that an iteration needs, for indices of every kind.
export fn mirrored(x: i64[n]) -> i64[n] {
    let squares = x * x + 1
    let out = [squares[n - 1 - i] + squares[i // 2] for i in 0..n]
    return out
}
schedule mirrored {
    out.split(i, tile, within, 5)
    squares.compute_at(out, tile)
}
export fn gathered(x: i64[n], at: i64[m]) -> i64[m] {
    let squares = x * x + 1
    let out = [squares[at[i]] for i in 0..m]
    return out
}
schedule gathered {
    out.split(i, tile, within, 64).stage(at, tile)
    squares.compute_at(out, tile)
}
# The index wraps around on its way.
export fn shifted(x: i64[n], far: i64) -> i64[n] {
    let squares = x * x + 1
    let out = [squares[max(min(i + far, n - 1), 0)] for i in 0..n]
    return out
}
schedule shifted {
    out.split(i, tile, within, 8)
    squares.compute_at(out, tile)
}
export fn chained(a: i32[h, w]) -> i32[h, w] {
    let first = pad(a * a, 1, mode="edge")
    let second = first[:-2] + first[1:-1] - first[2:]
    let third = pad(second, 1, axis=0)
    let out = third[:-2, :-2] - third[2:, 2:]
    return out
}
schedule chained {
    out.split(d0, strip, row, 6).parallel(strip)
    third.inline()
    second.store_at(out, strip).compute_at(out, row)
    first.store_at(out, strip).compute_at(out, row)
}
# Rows are taken upwards, so nothing can be reused; and then columns slide.
export fn upwards(a: c64[h, w]) -> c64[h - 1, w - 1] {
    let twice = [a[y, x] * 2j for y in 0..h, x in 0..w]
    let out = [twice[h - 1 - y, x] + twice[h - 2 - y, x + 1] for y in 0..h - 1, x in 0..w - 1]
    return out
}
schedule upwards {
    out.split(y, strip, row, 4)
    twice.store_at(out, strip).compute_at(out, x)
}
# A view is a stage too, and a loop of one iteration stores one value.
export fn turned(a: f32[n, m]) -> f32[m] {
    let columns = a.T
    let doubled = columns * 2 + 1
    let out = sum(doubled, axis=1)
    return out
}
schedule turned {
    columns.compute_root().stream()
    doubled.compute_at(out, d1).vectorize(d1, 8)
}

#> for n in (0, 1, 2, 7, 64, 301):
#>     x = rng.integers(-99, 99, n)
#>     squares, i = x * x + 1, np.arange(n)
#>     same(mirrored(x), squares[::-1] + squares[i // 2])
#>     at = rng.integers(0, max(n, 1), 3 * n)
#>     same(gathered(x, at), squares[at])
#>     for far in (-3, 2, 2**63 - 4):
#>         same(shifted(x, far), squares[np.clip(i + far, 0, n - 1)])
#>     for w in (1, 2, 35):
#>         a = rng.integers(-9, 9, (n + 1, w))
#>         first = np.pad(a * a, 1, mode="edge")
#>         third = np.pad(first[:-2] + first[1:-1] - first[2:], ((1, 1), (0, 0)))
#>         same(chained(a), third[:-2, :-2] - third[2:, 2:])
#>         same(upwards(a), 2j * (a[:0:-1, :-1] + a[-2::-1, 1:]))
#>         same(turned(a), (2 * a + 1).sum(0))
#> fails("INDEX", gathered, [1, 2], [0, 2])

# The lowest dividend is the divisor.
export fn doubled(a: i64[n, m]) -> i64[n, m - 2] {
    let wide = [a[y, (x + 2) // 2] for y in 0..n, x in 0..m - 2]
    return wide
}
schedule doubled {
    wide.stage(a, y)
}
# In place, and with the corner hoisted, neither consumer could take its producer.
export fn steps(start: i64[n, m], count: i64) -> i64[n, m] {
    var u = start
    for t in 0..count {
        let p = u * u % 101
        let q = [p[n - 1 - y, x] - p[0, 0] for y in 0..n, x in 0..m]
        u = q
    }
    return u
}
schedule steps {
    p.compute_at(q, y)
}

#> a = want = rng.integers(0, 99, (5, 19))
#> same(doubled(a), a[:, np.arange(2, 19) // 2])
#> for _ in range(3):
#>     want = (want * want % 101)[::-1] - want[0, 0] ** 2 % 101
#> same(steps(a, 3), want)

# Each group of a collapsed loop needs a piece of one row, or whole rows where it crosses from one to the next.
export fn grouped(a: i64[n, m]) -> i64[n, m] {
    let p = a * a % 101
    let out = p * p + p[:, ::-1]
    return out
}
schedule grouped {
    out.collapse(d0, d1, v).unroll(v, 4)
    p.compute_at(out, v)
}
export fn periodic(a: i64[n], k: i64) -> i64[n] {
    let p = a * a % 101
    let out = [p[(i + 3) % n] - p[i // max(k, 1)] for i in 0..n]
    return out
}
schedule periodic {
    out.split(i, block, step, 4)
    p.compute_at(out, block)
}

#> for shape in ((0, 3), (3, 0), (1, 1), (7, 3), (5, 18)):
#>     a = rng.integers(0, 99, shape)
#>     p = a * a % 101
#>     same(grouped(a), p * p + p[:, ::-1])
#>     for k in (0, 1, 3):
#>         same(periodic(a.ravel(), k), np.roll(p.ravel(), -3) - p.ravel()[np.arange(a.size) // max(k, 1)])
