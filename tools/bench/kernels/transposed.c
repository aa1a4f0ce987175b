#include <stdint.h>

enum { TILE = 16 };

void transposed(int64_t n, int64_t m, const float* restrict x, float* restrict out) {
#pragma omp parallel for collapse(2)
    for (int64_t top = 0; top < n; top += TILE) {
        for (int64_t left = 0; left < m; left += TILE) {
            int64_t rows = n - top < TILE ? n - top : TILE, columns = m - left < TILE ? m - left : TILE;
            for (int64_t j = 0; j < columns; j++) {
                for (int64_t i = 0; i < rows; i++) {
                    out[(left + j) * n + top + i] = x[(top + i) * m + left + j];
                }
            }
        }
    }
}
