# One step of heat diffusion on a strip of a plate. The first and the last row are a halo: they are only read. The
# first and the last column keep their temperature. Returns the largest change.
export fn heat_step(u: f64[h, w], inout next: f64[h, w]) -> f64 {
    next[1:-1, 1:-1] = (u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:]) / 4
    return max(abs(next[1:-1] - u[1:-1]))
}
