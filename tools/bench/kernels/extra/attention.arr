# One head of scaled dot-product attention.
export fn attention(q: f32[n, d], k: f32[m, d], v: f32[m, d]) -> f32[n, d] {
    let scores = q @ k.T / sqrt(d)
    let e = exp(scores - max(scores, axis=1, keepdims=true))
    return e / sum(e, axis=1, keepdims=true) @ v
}

export fn attention_comprehension(q: f32[n, d], k: f32[m, d], v: f32[m, d]) -> f32[n, d] {
    return [softmax(k @ q[i] / sqrt(d)) @ v for i in 0..n]
}

fn softmax(scores) {
    let e = exp(scores - max(scores))
    return e / sum(e)
}
