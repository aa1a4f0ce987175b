# The Euclidean distance between each point of one set and each of another.
export fn distances(p: f32[n, d], q: f32[m, d]) -> f32[n, m] => sqrt(sum((p[:, none] - q[none]) ** 2, axis=2))

export fn distances_comprehension(p: f32[n, d], q: f32[m, d]) -> f32[n, m] {
    return [sqrt(sum((p[i, k] - q[j, k]) ** 2 for k in 0..d)) for i in 0..n, j in 0..m]
}

export fn distances_loops(p: f32[n, d], q: f32[m, d]) -> f32[n, m] {
    var result = zeros(f32[n, m])
    for i in 0..n, j in 0..m {
        var squares: f32 = 0
        for k in 0..d {
            squares += (p[i, k] - q[j, k]) ** 2
        }
        result[i, j] = sqrt(squares)
    }
    return result
}
