#include <math.h>
#include <stdint.h>

void softmax(int64_t n, int64_t d, const float* restrict x, float* restrict out) {
#pragma omp parallel for
    for (int64_t i = 0; i < n; i++) {
        const float* restrict row = x + i * d;
        float* restrict e = out + i * d;
        float top = row[0], sum = 0;
        for (int64_t j = 0; j < d; j++) {
            top = fmaxf(top, row[j]);
        }
        for (int64_t j = 0; j < d; j++) {
            e[j] = expf(row[j] - top);
            sum += e[j];
        }
        float scale = 1 / sum;
        for (int64_t j = 0; j < d; j++) {
            e[j] *= scale;
        }
    }
}
