# An array has one value, even if its elements are computed again at each use, where they could fuse with an addition.
export fn gap(a: f32[n]) -> f32[n] {
    let t = a * a
    return sqrt(max(t) - t)
}
export fn scaled_softmax(x: f32[n, d], s: f32) -> f32[n, d] {
    let t = x * s
    let e = exp(t - max(t, axis=1, keepdims=true))
    return e / sum(e, axis=1, keepdims=true)
}
export fn steps(a: f32[n], s: f32) -> f32[n - 1] {
    let t = -(a * s)
    return t[1:] + -t[:-1]
}

#> for _ in range(50):
#>     same(gap(rng.random(40)).min(), 0)
#> close(scaled_softmax(np.full((2, 3), -1e10), 0.3), np.full((2, 3), 1 / 3))
#> same(steps(np.full(70, 0.7), 0.3), np.zeros(69))
