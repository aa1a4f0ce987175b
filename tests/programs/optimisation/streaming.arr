# Results above 16 MiB go past the caches, wherever they lie; one that is read again does not.
export fn doubled(x: f32[n]) -> f32[n] => 2 * x
export fn two(x: f32[n]) -> (f32[n], f64[n]) => x + 1, f64(x)
export fn rows(a: f32[n, m], r: f32[m]) -> f32[n, m] => a + r
export fn running(x: f32[n]) -> f32[n] {
    var y = 2 * x
    for i in 1..n { y[i] += y[i - 1] }
    return y
}

#= doubled streamed=1
#= two streamed=2
#= rows streamed=1
#= running streamed=0

#> x = rng.random(4_200_003, dtype=np.float32)
#> narrow, wide = np.empty(x.size + 32, np.float32), np.empty(x.size + 32)
#> for first, second in [(0, 0), (1, 1), (5, 2), (15, 7)]:
#>     narrow[:] = -1
#>     same(doubled(x, out=[narrow[first : first + x.size]]), 2 * x)
#>     assert (narrow[:first] == -1).all() and (narrow[first + x.size :] == -1).all()
#>     same(two(x, out=[narrow[first : first + x.size], wide[second : second + x.size]]), (x + 1, x))
#> for m in (3, 257, 1001):
#>     a = x[: x.size // m * m].reshape(-1, m)
#>     same(rows(a, a[0]), a + a[0])
