#include <stdint.h>

enum { STRIP = 64 };

static inline void gradients(int64_t w, const float* restrict a, float* restrict dx, float* restrict dy) {
    const float *b = a + w, *c = b + w;
    for (int64_t j = 0; j < w - 2; j++) {
        dx[j] = a[j + 2] - a[j] + 2 * (b[j + 2] - b[j]) + c[j + 2] - c[j];
        dy[j] = c[j] - a[j] + 2 * (c[j + 1] - a[j + 1]) + c[j + 2] - a[j + 2];
    }
}

// One pass over the image: each strip of rows keeps only its last three rows of gradients.
void harris(int64_t h, int64_t w, const float* restrict g, float* restrict out) {
#pragma omp parallel for
    for (int64_t top = 0; top < h - 4; top += STRIP) {
        float dx[3][w], dy[3][w], xx[w], yy[w], xy[w];
        for (int64_t i = top; i < top + STRIP + 2 && i < h - 2; i++) {
            gradients(w, g + i * w, dx[i % 3], dy[i % 3]);
            if (i < top + 2) {
                continue;
            }
            for (int64_t j = 0; j < w - 2; j++) {
                xx[j] = dx[0][j] * dx[0][j] + dx[1][j] * dx[1][j] + dx[2][j] * dx[2][j];
                yy[j] = dy[0][j] * dy[0][j] + dy[1][j] * dy[1][j] + dy[2][j] * dy[2][j];
                xy[j] = dx[0][j] * dy[0][j] + dx[1][j] * dy[1][j] + dx[2][j] * dy[2][j];
            }
            float* restrict row = out + (i - 2) * (w - 4);
            for (int64_t j = 0; j < w - 4; j++) {
                float a = xx[j] + xx[j + 1] + xx[j + 2];
                float b = yy[j] + yy[j + 1] + yy[j + 2];
                float c = xy[j] + xy[j + 1] + xy[j + 2];
                row[j] = a * b - c * c - 0.04f * (a + b) * (a + b);
            }
        }
    }
}
