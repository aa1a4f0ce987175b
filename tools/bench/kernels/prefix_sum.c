#include <omp.h>
#include <stdint.h>

// Two passes: the total of each thread's part (the last is not needed), then each part's scan from those before it.
void prefix_sum(int64_t n, const double* restrict x, double* restrict out) {
    int parts = omp_get_max_threads();
    double before[parts];
    before[0] = 0;
    for (int part = 1; part < parts; part++) {
        double sum = before[part - 1];
#pragma omp parallel for reduction(+ : sum)
        for (int64_t i = n * (part - 1) / parts; i < n * part / parts; i++) {
            sum += x[i];
        }
        before[part] = sum;
    }
#pragma omp parallel for
    for (int part = 0; part < parts; part++) {
        double sum = before[part];
        for (int64_t i = n * part / parts, end = n * (part + 1) / parts; i < end; i++) {
            sum += x[i];
            out[i] = sum;
        }
    }
}
