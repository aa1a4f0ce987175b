# Producers, siblings and reductions fuse, and what is left of a temporary is one row or one value.
export fn softmax(x: f32[n, d]) -> f32[n, d] {
    let e = exp(x - max(x, axis=1, keepdims=true))
    return e / sum(e, axis=1, keepdims=true)
}
export fn standardised(x: f32[n, d], gain: f32[d]) -> f32[n, d] {
    return (x - mean(x, axis=1, keepdims=true)) / std(x, axis=1, keepdims=true) * gain
}
export fn unit(x: f32[n], y: f32[n]) -> (f32[n], f32[n]) {
    let scale = rsqrt(x * x + y * y)
    return x * scale, y * scale
}
export fn summary(x: f64[n]) -> (f64, f64, f64) => sum(x * x), min(x), max(abs(x))
export fn shared(x: f64[n]) -> (f64[n], f64) {
    let e = exp(x)
    return e + 1, sum(e)
}
export fn by_hand(x: f64[n]) -> f64[n] {
    var t = zeros(f64[n])
    for i in 0..n { t[i] = 2 * x[i] }
    var u = zeros(f64[n])
    for i in 0..n { u[i] = t[i] + 1 }
    return u
}
# An expensive element is stored, not computed for each of its uses.
export fn reused(x: f64[n], y: f64[m]) -> f64[m, n] => y[:, none] * exp(x)

#= softmax nests=1 loops=4 allocations=1
#= standardised nests=1 loops=4 allocations=0
#= unit loops=1 allocations=0
#= summary loops=1 allocations=0
#= shared loops=1 allocations=0
#= by_hand loops=1 allocations=0
#= reused nests=2 allocations=1

#> for n, d in [(1, 2), (3, 37), (700, 1001)]:
#>     x, gain = rng.random((n, d), dtype=np.float32), rng.random(d, dtype=np.float32)
#>     wide = x.astype(np.float64)
#>     close(softmax(x), np.exp(wide) / np.exp(wide).sum(1, keepdims=True))
#>     close(standardised(x, gain), (wide - wide.mean(1, keepdims=True)) / wide.std(1, keepdims=True) * gain)
#>     v = wide.ravel() - 0.7
#>     close(unit(v, v + 1), (v / np.hypot(v, v + 1), (v + 1) / np.hypot(v, v + 1)))
#>     close(summary(v), (v @ v, v.min(), np.abs(v).max()))
#>     close(shared(v), (np.exp(v) + 1, np.exp(v).sum()))
#>     same(by_hand(v), 2 * v + 1)
#>     close(reused(gain, v[:5]), v[:5, None] * np.exp(gain.astype(np.float64)))

# The planes of a short leading axis share one pass over what they all read.
export fn shares(f: f64[9, h, w]) -> f64[9, h, w] => f / sum(f, axis=0)

#= shares nests=1 allocations=0
#> f = rng.random((9, 5, 37))
#> close(shares(f), f / f.sum(0))
