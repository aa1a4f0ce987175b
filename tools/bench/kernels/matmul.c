#include <stdint.h>
#include <string.h>

enum { ROWS = 32, DEPTH = 64 };

void matmul(int64_t n, int64_t k, int64_t m, const float* restrict a, const float* restrict b, float* restrict c) {
#pragma omp parallel for
    for (int64_t top = 0; top < n; top += ROWS) {
        int64_t bottom = top + ROWS < n ? top + ROWS : n;
        memset(c + top * m, 0, (bottom - top) * m * sizeof *c);
        for (int64_t first = 0; first < k; first += DEPTH) {
            int64_t last = first + DEPTH < k ? first + DEPTH : k;
            for (int64_t i = top; i < bottom; i++) {
                for (int64_t p = first; p < last; p++) {
                    for (int64_t j = 0; j < m; j++) {
                        c[i * m + j] += a[i * k + p] * b[p * m + j];
                    }
                }
            }
        }
    }
}
