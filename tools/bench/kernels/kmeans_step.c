#include <float.h>
#include <stdint.h>
#include <string.h>

void kmeans_step(int64_t n, int64_t d, int64_t k, const float* restrict points, const float* restrict centres,
                 float* restrict moved, int64_t* restrict counts) {
    memset(moved, 0, k * d * sizeof *moved);
    memset(counts, 0, k * sizeof *counts);
#pragma omp parallel for reduction(+ : moved[ : k * d], counts[ : k])
    for (int64_t i = 0; i < n; i++) {
        const float* point = points + i * d;
        int64_t nearest = 0;
        float least = FLT_MAX;
        for (int64_t c = 0; c < k; c++) {
            float distance = 0;
            for (int64_t j = 0; j < d; j++) {
                distance += (point[j] - centres[c * d + j]) * (point[j] - centres[c * d + j]);
            }
            if (distance < least) {
                least = distance;
                nearest = c;
            }
        }
        for (int64_t j = 0; j < d; j++) {
            moved[nearest * d + j] += point[j];
        }
        counts[nearest]++;
    }
    for (int64_t c = 0; c < k; c++) {
        for (int64_t j = 0; j < d; j++) {
            moved[c * d + j] /= counts[c] ? counts[c] : 1;
        }
    }
}
