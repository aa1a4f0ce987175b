/* Calls the library made from softmax.arr, and compares its result and its time with those of a plain C loop. */

#include "softmax.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ROWS = 4096, COLUMNS = 1024, COUNT = ROWS * COLUMNS, REPEATS = 10 };

static float input[COUNT];
static float compiled[COUNT];
static float plain[COUNT];

static int plain_softmax(int64_t n, int64_t d, const float* x, float* result) {
    for (int64_t i = 0; i < n; ++i, x += d, result += d) {
        float largest = -INFINITY;
        for (int64_t j = 0; j < d; ++j) {
            largest = x[j] > largest ? x[j] : largest;
        }
        float total = 0;
        for (int64_t j = 0; j < d; ++j) {
            result[j] = expf(x[j] - largest);
            total += result[j];
        }
        for (int64_t j = 0; j < d; ++j) {
            result[j] /= total;
        }
    }
    return ARRAYC_OK;
}

static double milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

static double best_time(int (*function)(int64_t, int64_t, const float*, float*), float* result) {
    double best = INFINITY;
    for (int repeat = 0; repeat < REPEATS; ++repeat) {
        const double start = milliseconds();
        if (function(ROWS, COLUMNS, input, result) != ARRAYC_OK) {
            fprintf(stderr, "%s\n", arrayc_last_error());
            exit(EXIT_FAILURE);
        }
        best = fmin(best, milliseconds() - start);
    }
    return best;
}

static int results_agree(void) {
    for (int i = 0; i < COUNT; ++i) {
        if (!(fabsf(compiled[i] - plain[i]) <= 1e-4f * plain[i])) {
            fprintf(stderr, "element %d is %g, but the plain loop gives %g\n", i, compiled[i], plain[i]);
            return 0;
        }
    }
    return 1;
}

static void report(const char* name, int threads, double time, const float* result) {
    printf("%-8s %7d %8.2f   %.6f %.6f %.6f ...\n", name, threads, time, result[0], result[1], result[2]);
}

int main(void) {
    for (int i = 0; i < COUNT; ++i) {
        input[i] = 8.0f * (float)rand() / (float)RAND_MAX;
    }
    printf("softmax of f32[%d, %d], best of %d calls\n\n", ROWS, COLUMNS, REPEATS);
    printf("%-8s %7s %8s   %s\n", "", "threads", "ms", "result");

    const double plain_time = best_time(plain_softmax, plain);
    report("plain C", 1, plain_time, plain);

    const int threads = arrayc_get_threads();
    arrayc_set_threads(1);
    double time = best_time(softmax, compiled);
    report("arrayc", 1, time, compiled);
    if (threads > 1) {
        arrayc_set_threads(threads);
        time = best_time(softmax, compiled);
        report("arrayc", threads, time, compiled);
    }

    if (!results_agree()) {
        return EXIT_FAILURE;
    }
    printf("\nThe results agree, and arrayc is %.1f times as fast.\n", plain_time / time);
    return EXIT_SUCCESS;
}
