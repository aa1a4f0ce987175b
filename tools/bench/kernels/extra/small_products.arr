# The products of many pairs of 4 by 4 matrices.
export fn small_products(a: f32[n, 4, 4], b: f32[n, 4, 4]) -> f32[n, 4, 4] => a @ b

export fn small_products_comprehension(a: f32[n, 4, 4], b: f32[n, 4, 4]) -> f32[n, 4, 4] {
    return [sum(a[e, i, k] * b[e, k, j] for k in 0..4) for e in 0..n, i in 0..4, j in 0..4]
}

export fn small_products_loops(a: f32[n, 4, 4], b: f32[n, 4, 4]) -> f32[n, 4, 4] {
    var c = zeros(f32[n, 4, 4])
    for e in 0..n, i in 0..4, j in 0..4, k in 0..4 {
        c[e, i, j] += a[e, i, k] * b[e, k, j]
    }
    return c
}
