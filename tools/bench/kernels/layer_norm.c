#include <math.h>
#include <stdint.h>

void layer_norm(int64_t n, int64_t d, const float* restrict x, const float* restrict gain, const float* restrict bias,
                float* restrict out) {
#pragma omp parallel for
    for (int64_t i = 0; i < n; i++) {
        const float* row = x + i * d;
        float sum = 0, squares = 0;
        for (int64_t j = 0; j < d; j++) {
            sum += row[j];
        }
        float mean = sum / d;
        for (int64_t j = 0; j < d; j++) {
            squares += (row[j] - mean) * (row[j] - mean);
        }
        float scale = 1 / sqrtf(squares / d + 1e-5f);
        for (int64_t j = 0; j < d; j++) {
            out[i * d + j] = (row[j] - mean) * scale * gain[j] + bias[j];
        }
    }
}
