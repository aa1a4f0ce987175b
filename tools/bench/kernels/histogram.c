#include <stdint.h>
#include <string.h>

void histogram(int64_t n, const uint8_t* restrict pixels, int64_t* restrict counts) {
    memset(counts, 0, 256 * sizeof *counts);
#pragma omp parallel for reduction(+ : counts[ : 256])
    for (int64_t i = 0; i < n; i++) {
        counts[pixels[i]]++;
    }
}
