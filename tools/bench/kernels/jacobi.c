#include <stdint.h>
#include <string.h>

static void sweep(int64_t h, int64_t w, const double* restrict from, double* restrict to) {
    memcpy(to, from, w * sizeof *to);
    memcpy(to + (h - 1) * w, from + (h - 1) * w, w * sizeof *to);
#pragma omp parallel for
    for (int64_t i = 1; i < h - 1; i++) {
        const double* restrict u = from + i * w;
        double* restrict next = to + i * w;
        next[0] = u[0];
        for (int64_t j = 1; j < w - 1; j++) {
            next[j] = 0.2 * (u[j] + u[j - w] + u[j + w] + u[j - 1] + u[j + 1]);
        }
        next[w - 1] = u[w - 1];
    }
}

// Two grids take turns, so that the last of at least one step lands in out.
void jacobi(int64_t h, int64_t w, const double* start, int64_t steps, double* spare, double* out) {
    const double* from = start;
    for (int64_t left = steps; left > 0; left--) {
        double* to = left % 2 ? out : spare;
        sweep(h, w, from, to);
        from = to;
    }
}
