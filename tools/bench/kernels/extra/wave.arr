# Leapfrog steps of the wave equation from rest, with a fixed border. `speed` is the square of the Courant number.
export fn wave(start: f32[h, w], speed: f32[h, w], steps: i64) -> f32[h, w] {
    var u = start
    var before = start
    for t in 0..steps {
        let laplacian = u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:] - 4 * u[1:-1, 1:-1]
        let next = 2 * u[1:-1, 1:-1] - before[1:-1, 1:-1] + speed[1:-1, 1:-1] * laplacian
        before = u
        u[1:-1, 1:-1] = next
    }
    return u
}

export fn wave_comprehension(start: f32[h, w], speed: f32[h, w], steps: i64) -> f32[h, w] {
    var u = start
    var before = start
    for t in 0..steps {
        before, u = u, [
            2 * u[i, j] - before[i, j] + speed[i, j] * laplacian_at(u, i, j) if 0 < i < h - 1 and 0 < j < w - 1
            else u[i, j]
            for i in 0..h, j in 0..w
        ]
    }
    return u
}

export fn wave_loops(start: f32[h, w], speed: f32[h, w], steps: i64) -> f32[h, w] {
    var u = start
    var before = start
    for t in 0..steps {
        parfor i in 1..h - 1, j in 1..w - 1 {
            before[i, j] = 2 * u[i, j] - before[i, j] + speed[i, j] * laplacian_at(u, i, j)
        }
        before, u = u, before
    }
    return u
}

fn laplacian_at(u, i, j) => u[i - 1, j] + u[i + 1, j] + u[i, j - 1] + u[i, j + 1] - 4 * u[i, j]
