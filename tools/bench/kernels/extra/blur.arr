# A separable 5 by 5 binomial blur. Beyond the edges, the nearest pixel repeats.
const WEIGHTS = [1, 4, 6, 4, 1] / 16

export fn blur(image: f32[h, w]) -> f32[h, w] {
    let p = pad(image, 2, mode="edge")
    let rows = (p[:-4] + 4 * p[1:-3] + 6 * p[2:-2] + 4 * p[3:-1] + p[4:]) / 16
    return (rows[:, :-4] + 4 * rows[:, 1:-3] + 6 * rows[:, 2:-2] + 4 * rows[:, 3:-1] + rows[:, 4:]) / 16
}

export fn blur_comprehension(image: f32[h, w]) -> f32[h, w] {
    let rows = [sum(WEIGHTS[k] * image[clip(i + k - 2, 0, h - 1), j] for k in 0..5) for i in 0..h, j in 0..w]
    return [sum(WEIGHTS[k] * rows[i, clip(j + k - 2, 0, w - 1)] for k in 0..5) for i in 0..h, j in 0..w]
}

export fn blur_loops(image: f32[h, w]) -> f32[h, w] {
    var blurred = zeros(f32[h, w])
    parfor i in 0..h {
        var row = zeros(f32[w])
        for k in 0..5, j in 0..w {
            row[j] += WEIGHTS[k] * image[clip(i + k - 2, 0, h - 1), j]
        }
        for j in 0..w, k in 0..5 {
            blurred[i, j] += WEIGHTS[k] * row[clip(j + k - 2, 0, w - 1)]
        }
    }
    return blurred
}
