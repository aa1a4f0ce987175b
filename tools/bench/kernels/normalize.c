#include <math.h>
#include <stdint.h>

void normalize(int64_t n, const float* restrict x, const float* restrict y, float* restrict u, float* restrict v) {
#pragma omp parallel for simd
    for (int64_t i = 0; i < n; i++) {
        float scale = 1 / sqrtf(x[i] * x[i] + y[i] * y[i]);
        u[i] = x[i] * scale;
        v[i] = y[i] * scale;
    }
}
