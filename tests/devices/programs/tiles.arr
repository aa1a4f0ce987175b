# Products, stencils and transpositions, at sizes on both sides of a tile.
export fn product(a: f32[n, k], b: f32[k, m], bias: f32[m]) -> f32[n, m] => max(a @ b + bias, 0)
export fn turned_product(a: f64[k, n], b: f64[m, k]) -> f64[n, m] => a.T @ b.T
export fn batched(a: i32[s, n, k], b: i32[s, k, m]) -> i32[s, n, m] => a @ b
export fn shortest(a: i16[n, k], b: i16[k, m]) -> i16[n, m] => [min(a[i, p] + b[p, j] for p in 0..k) for i in 0..n, j in 0..m]
export fn convolved(x: f32[s, h, c], w: f32[3, c, k]) -> f32[s, h - 2, k] {
    return [sum(x[b, i + p, r] * w[p, r, o] for p in 0..3, r in 0..c) for b in 0..s, i in 0..h - 2, o in 0..k]
}
export fn divided(a: i64[n, k], b: i64[k, m]) -> i64[n, m] => 1000 // (a @ b)
export fn turned(@strided a: u8[s, n, m]) -> u8[m, s, n] => transpose(a, 2, 0, 1)
export fn symmetric(a: f64[n, n]) -> f64[n, n] => a + a.T
export fn laplacian(a: i32[n, m]) -> i32[n - 2, m - 2] => a[:-2, 1:-1] + a[2:, 1:-1] + a[1:-1, :-2] + a[1:-1, 2:] - 4 // a[1:-1, 1:-1]

#> for n, k, m in ((3, 5, 2), (16, 1, 16), (70, 37, 17)):
#>     a, b, bias = rng.integers(1, 9, (n, k)), rng.integers(1, 9, (k, m)), rng.integers(-200, 0, m)
#>     same(product(a, b, bias), np.maximum(a @ b + bias, 0))
#>     same(turned_product(a.T, b.T), a @ b)
#>     same(batched([a, -a], [b, 2 * b]), [a @ b, -2 * a @ b])
#>     same(shortest(a, b), (a[:, :, None] + b).min(1))
#>     same(convolved([a, 2 * a], [b, b, -b]), [f * (a[:-2] + a[1:-1] - a[2:]) @ b for f in (1, 2)])
#>     same(divided(a, b), 1000 // (a @ b))
#>     b[:, -1] = 0
#>     fails("ARITHMETIC", divided, a, b)
#> same(product(np.ones((20, 0)), np.ones((0, 20)), np.arange(20)), [np.arange(20)] * 20)
#> for n, m in ((2, 3), (33, 18), (19, 67)):
#>     a = rng.integers(1, 99, (2, n, m))
#>     same(turned(a.astype("u1")[:, ::-1]), a[:, ::-1].transpose(2, 0, 1))
#>     same(symmetric(a[0, :, :1] * np.arange(n)), a[0, :, :1] * np.arange(n) + a[0, :, 0] * np.arange(n)[:, None])
#>     a = a[0]
#>     same(laplacian(a), a[:-2, 1:-1] + a[2:, 1:-1] + a[1:-1, :-2] + a[1:-1, 2:] - 4 // a[1:-1, 1:-1])
#> a[7, 40] = 0
#> fails("ARITHMETIC", laplacian, a)
