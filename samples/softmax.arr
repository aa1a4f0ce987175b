# Row-wise softmax: each row becomes positive numbers that add up to 1.
export fn softmax(x: f32[n, d]) -> f32[n, d] {
    let e = exp(x - max(x, axis=1, keepdims=true))
    return e / sum(e, axis=1, keepdims=true)
}
