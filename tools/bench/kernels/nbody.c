#include <math.h>
#include <stdint.h>

// The coordinates are first split into three vectors, so that the inner loop reads contiguous memory.
void nbody(int64_t n, const float* restrict position, const float* restrict mass, float* restrict spare,
           float* restrict out) {
    float *x = spare, *y = x + n, *z = y + n;
    for (int64_t i = 0; i < n; i++) {
        x[i] = position[3 * i];
        y[i] = position[3 * i + 1];
        z[i] = position[3 * i + 2];
    }
#pragma omp parallel for
    for (int64_t i = 0; i < n; i++) {
        float ax = 0, ay = 0, az = 0;
        for (int64_t j = 0; j < n; j++) {
            float dx = x[j] - x[i], dy = y[j] - y[i], dz = z[j] - z[i];
            float inverse = 1 / sqrtf(dx * dx + dy * dy + dz * dz + 0.01f);
            float scale = mass[j] * inverse * inverse * inverse;
            ax += dx * scale;
            ay += dy * scale;
            az += dz * scale;
        }
        out[3 * i] = ax;
        out[3 * i + 1] = ay;
        out[3 * i + 2] = az;
    }
}
