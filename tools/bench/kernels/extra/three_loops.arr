# A matrix product as the textbook writes it.
export fn three_loops(a: f32[n, k], b: f32[k, m]) -> f32[n, m] {
    var c = zeros(f32[n, m])
    for i in 0..n, j in 0..m, p in 0..k {
        c[i, j] += a[i, p] * b[p, j]
    }
    return c
}

export fn three_loops_rows(a: f32[n, k], b: f32[k, m]) -> f32[n, m] {
    var c = zeros(f32[n, m])
    parfor i in 0..n {
        for p in 0..k {
            c[i] += a[i, p] * b[p]
        }
    }
    return c
}

export fn three_loops_comprehension(a: f32[n, k], b: f32[k, m]) -> f32[n, m] {
    return [sum(a[i, p] * b[p, j] for p in 0..k) for i in 0..n, j in 0..m]
}

export fn three_loops_operator(a: f32[n, k], b: f32[k, m]) -> f32[n, m] => a @ b
