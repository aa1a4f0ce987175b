# A slice that slides has one extent, and arithmetic on small integers runs in the fewest bits that hold it.
export fn box(a: u8[h + 2, w + 2]) -> u8[h, w] => [u8(sum(a[i:i + 3, j:j + 3]) // 9) for i in 0..h, j in 0..w]
export fn filtered(x: f32[n], taps: f32[k]) -> f32[n - k + 1] => [x[i:i + k] @ taps for i in 0..n - k + 1]
export fn extremes(a: i16[n], b: u16[n], c: i8[n], d: u8[n]) -> (i64[n], i64[n], i32[n], i64[n], f32[n], bool[n]) {
    let p, q, r, s = i64(a), i64(b), i32(c), i32(d)
    return abs(p) - (-r), q * q + p * q, (s * 257 + 1) >> 3, (r * 256 - 1) // 3 + abs(q) // 7, f32(min(p, q) * r), p < q
}

#> from numpy.lib.stride_tricks import sliding_window_view as windows
#> for h, w in ((1, 1), (3, 70), (40, 1031)):
#>     a = rng.choice([0, 1, 254, 255, 255], (h + 2, w + 2))
#>     same(box(a), windows(a, (3, 3)).sum((2, 3)) // 9)
#>     x, taps = rng.integers(-9, 9, h * w + h), rng.integers(-9, 9, h)
#>     same(filtered(x, taps), windows(x, h) @ taps)
#> ends = [[-32768, -1, 0, 32767], [0, 1, 32768, 65535], [-128, -1, 0, 127], [0, 1, 128, 255]]
#> p, q, r, s = np.stack(np.meshgrid(*ends)).reshape(4, -1)
#> wanted = abs(p) + r, q * q + p * q, (s * 257 + 1) >> 3, (r * 256 - 1) // 3 + q // 7, np.minimum(p, q) * r, p < q
#> for found, want in zip(extremes(p, q, r, s), wanted):
#>     same(found, want)

#= box loops=2 lanes>=64
#= filtered lanes=64

# A slice whose length is constant only once its clamps are gone is sorted in lanes too.
export fn running_median(x: f32[n]) -> f32[n - 6] => [sort(x[i:i + 7])[3] for i in 0..n - 6]

#= running_median lanes>=4 allocations=0
#> x = rng.permutation(np.r_[np.arange(90), np.full(30, np.nan)])
#> same(running_median(x), np.sort(np.lib.stride_tricks.sliding_window_view(x, 7))[:, 3])

# A reshape that only splits axes copies nothing.
export fn pooled(x: i32[h, w]) -> i32[h // 2, w // 3] {
    return max(reshape(-x[:h // 2 * 2, :w // 3 * 3], h // 2, 2, w // 3, 3), axis=(1, 3))
}

#= pooled allocations=0
#> for h, w in ((0, 3), (1, 2), (5, 7), (20, 200)):
#>     x = rng.integers(-99, 99, (h, w))
#>     same(pooled(x), -x[:h // 2 * 2, :w // 3 * 3].reshape(h // 2, 2, w // 3, 3).min((1, 3)))

# A store with a short stride leaves the elements between its lanes alone.
export fn every_other(inout x: f32[n], inout y: u8[n]) {
    x[1::2] = 2 * x[1::2]
    y[::3] += 1
}

#> for n in (1, 32, 64, 190, 1001):
#>     x, y = np.ones(n, "f4"), np.zeros(n, "u1")
#>     every_other(x, y)
#>     same((x, y), (1 + np.arange(n) % 2, np.arange(n) % 3 == 0))
