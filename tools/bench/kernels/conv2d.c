#include <math.h>
#include <stdint.h>

void conv2d(int64_t n, int64_t h, int64_t w, int64_t c, int64_t k, const float* restrict x,
            const float* restrict weights, const float* restrict bias, float* restrict out) {
#pragma omp parallel for collapse(2)
    for (int64_t b = 0; b < n; b++) {
        for (int64_t i = 0; i < h - 2; i++) {
            for (int64_t j = 0; j < w - 2; j++) {
                float* restrict sums = out + ((b * (h - 2) + i) * (w - 2) + j) * k;
                const float* corner = x + ((b * h + i) * w + j) * c;
                for (int64_t o = 0; o < k; o++) {
                    sums[o] = bias[o];
                }
                for (int64_t r = 0; r < c; r++)
#pragma omp simd
                    for (int64_t o = 0; o < k; o++) {
                        float sum = sums[o];
                        for (int p = 0; p < 3; p++) {
                            for (int q = 0; q < 3; q++) {
                                sum += corner[(p * w + q) * c + r] * weights[((p * 3 + q) * c + r) * k + o];
                            }
                        }
                        sums[o] = sum;
                    }
                for (int64_t o = 0; o < k; o++) {
                    sums[o] = fmaxf(sums[o], 0);
                }
            }
        }
    }
}
