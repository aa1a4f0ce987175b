# The greatest of each 2 by 2 block of each plane.
export fn max_pool(x: f32[c, h, w]) -> f32[c, h // 2, w // 2] {
    return max(x[:, :-1:2, :-1:2], x[:, :-1:2, 1::2], x[:, 1::2, :-1:2], x[:, 1::2, 1::2])
}

export fn max_pool_reshape(x: f32[c, h, w]) -> f32[c, h // 2, w // 2] {
    return max(reshape(x[:, :h // 2 * 2, :w // 2 * 2], c, h // 2, 2, w // 2, 2), axis=(2, 4))
}

export fn max_pool_comprehension(x: f32[c, h, w]) -> f32[c, h // 2, w // 2] {
    return [max(x[k, 2 * i + p, 2 * j + q] for p in 0..2, q in 0..2) for k in 0..c, i in 0..h // 2, j in 0..w // 2]
}
