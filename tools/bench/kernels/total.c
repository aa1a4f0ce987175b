#include <stdint.h>

void total(int64_t n, const float* restrict x, float* restrict out) {
    float sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int64_t i = 0; i < n; i++) {
        sum += x[i];
    }
    *out = sum;
}
