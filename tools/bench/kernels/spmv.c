#include <stdint.h>

void spmv(int64_t n, const int32_t* restrict starts, const int32_t* restrict columns, const double* restrict values,
          const double* restrict x, double* restrict out) {
#pragma omp parallel for schedule(dynamic, 1024)
    for (int64_t i = 0; i < n; i++) {
        double sum = 0;
        for (int64_t e = starts[i]; e < starts[i + 1]; e++) {
            sum += values[e] * x[columns[e]];
        }
        out[i] = sum;
    }
}
