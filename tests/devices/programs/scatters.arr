# Updates that collide, in every width, and scans and filters across the levels of their tree.
export fn small<T: u8 | i16 | i32 | f32>(at: i64[n], w: T[n], bins: i64) -> (T[bins], T[bins], T[5]) {
    var sums = zeros(T[bins])
    var most = zeros(T[bins])
    var few = ones(T[5])
    parfor i in 0..n {
        sums[at[i]] += w[i]
        most[at[i]] = max(most[at[i]], w[i])
        few[i % 5] += w[i]
    }
    return sums, most, few
}
export fn seen(at: i64[n]) -> bool[7] {
    var found = zeros(bool[7])
    parfor i in 0..n { found[at[i]] |= true }
    return found
}
export fn by_row(at: u8[n, m], w: f64[n, m]) -> (i32[n, 4], f64[m]) {
    var counts = zeros(i32[n, 4])
    var columns = zeros(f64[m])
    parfor i in 0..n {
        parfor j in 0..m { counts[i, at[i, j] % 4] += 1 }
        columns += w[i]
    }
    return counts, columns
}
export fn running(x: f32[n]) -> f32[n] => cumsum(x)
export fn composed(a: i64[n], b: i64[n]) -> (i64[n], i64) {
    let then = fn(f, g) => (f[0] * g[0], f[1] * g[0] + g[1])
    return scan(then, (1, 0), (a, b))[1], reduce(then, (1, 0), (a, b))[1]
}
export fn odd(x: i64[n]) -> i64[k <= n] => x[x % 2 == 1]

#> at, w = rng.integers(0, 7, 900), rng.integers(0, 99, 900)
#> most, few = [w[at == bin].max() for bin in range(7)], 1 + w.reshape(-1, 5).sum(0)
#> for function, dtype in ((small_u8, "u1"), (small_i16, "i2"), (small_i32, "i4"), (small_f32, "f4")):
#>     same(function(at, w, 7), (np.bincount(at, w).astype(int).astype(dtype), most, few.astype(dtype)))
#>     fails("INDEX", function, at, w, 6)
#> same(seen(at[at != 3]), np.arange(7) != 3)
#> at, w = at.reshape(9, 100), w.reshape(9, 100)
#> same(by_row(at, w), ([np.bincount(row % 4) for row in at], w.sum(0)))
#> for n in (0, 1, 17, 513, 17_000):
#>     a, b = rng.choice([-1, 1], n), rng.integers(0, 9, n)
#>     wanted = np.cumprod(a) * np.cumsum(b * np.cumprod(a))
#>     same(composed(a, b), (wanted, wanted[-1] if n else 0))
#>     same(odd(b), b[b % 2 == 1])
#>     assert (np.diff(running(rng.random(n) ** 20)) >= 0).all()
