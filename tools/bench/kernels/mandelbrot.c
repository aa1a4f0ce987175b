#include <stdint.h>

void mandelbrot(int64_t h, int64_t w, const double* restrict xs, const double* restrict ys, int64_t limit,
                int32_t* restrict out) {
#pragma omp parallel for schedule(dynamic)
    for (int64_t i = 0; i < h; i++) {
        for (int64_t j = 0; j < w; j++) {
            double x = 0, y = 0;
            int32_t count = 0;
            for (; count < limit && x * x + y * y <= 4; count++) {
                double next = x * x - y * y + xs[j];
                y = 2 * x * y + ys[i];
                x = next;
            }
            out[i * w + j] = count;
        }
    }
}
