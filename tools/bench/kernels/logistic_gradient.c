#include <math.h>
#include <stdint.h>
#include <string.h>

// Both products use a row while it is in the cache, so x is read once.
void logistic_gradient(int64_t n, int64_t d, const float* restrict x, const float* restrict w, const float* restrict y,
                       float* restrict gradient) {
    memset(gradient, 0, d * sizeof *gradient);
#pragma omp parallel for reduction(+ : gradient[ : d])
    for (int64_t i = 0; i < n; i++) {
        const float* row = x + i * d;
        float z = 0;
        for (int64_t j = 0; j < d; j++) {
            z += row[j] * w[j];
        }
        float error = 1 / (1 + expf(-z)) - y[i];
        for (int64_t j = 0; j < d; j++) {
            gradient[j] += error * row[j];
        }
    }
}
