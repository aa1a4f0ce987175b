#include <stdint.h>

void add(int64_t n, const float* restrict x, const float* restrict y, float* restrict out) {
#pragma omp parallel for simd
    for (int64_t i = 0; i < n; i++) {
        out[i] = x[i] + y[i];
    }
}
