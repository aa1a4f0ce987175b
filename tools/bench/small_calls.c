// Prints the nanoseconds of one call. It is linked with kernels/add.arr, and so with arrayc's runtime.
//
//   small_calls SECONDS THREADS WHAT AMOUNT
//
// For add-arrayc, add-openmp and add-loop, AMOUNT is the number of elements. For region-arrayc and region-openmp, each
// thread has one unit to do, and AMOUNT is the microseconds that it lasts.

#include "add.h"

#include <float.h>
#include <math.h>
#include <omp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// What generated code calls; see runtime/abi.h.
int arrayc_rt_parallel_for(int (*task)(void* context, int64_t begin, int64_t end), void* context, int64_t count);

enum { WINDOWS = 3 };

typedef struct {
    int64_t amount;
    int threads;
    float *x, *y, *sum;
} Job;

static void add_arrayc(Job* job) {
    if (add(job->amount, job->x, job->y, job->sum) != ARRAYC_OK) {
        fprintf(stderr, "%s\n", arrayc_last_error());
        exit(1);
    }
}

// A call, as it would be from another file.
__attribute__((noinline)) void plain_add(int64_t n, const float* x, const float* y, float* sum) {
    for (int64_t i = 0; i < n; i++) {
        sum[i] = x[i] + y[i];
    }
}

static void add_loop(Job* job) {
    plain_add(job->amount, job->x, job->y, job->sum);
}

static void add_openmp(Job* job) {
    const float *x = job->x, *y = job->y;
    float* sum = job->sum;
#pragma omp parallel for simd
    for (int64_t i = 0; i < job->amount; i++) {
        sum[i] = x[i] + y[i];
    }
}

static int spin(void* job, int64_t begin, int64_t end) {
    const double seconds = 1e-6 * (double)(((Job*)job)->amount * (end - begin));
    if (seconds > 0) {
        for (const double until = omp_get_wtime() + seconds; omp_get_wtime() < until;) {
        }
    }
    return ARRAYC_OK;
}

static void region_arrayc(Job* job) {
    arrayc_rt_parallel_for(spin, job, job->threads);
}

static void region_openmp(Job* job) {
#pragma omp parallel for
    for (int unit = 0; unit < job->threads; unit++) {
        spin(job, unit, unit + 1);
    }
}

// The least of a few windows' means. A median of calls would hide the stalls of a thread that lost its core.
static double seconds_per_call(void (*volatile call)(Job*), Job* job, double seconds) {
    double best = DBL_MAX;
    call(job);
    for (int window = 0; window < WINDOWS; window++) {
        const double start = omp_get_wtime();
        int64_t calls = 0;
        double elapsed = 0;
        for (; elapsed < seconds / WINDOWS; elapsed = omp_get_wtime() - start) {
            for (const int64_t goal = calls + calls / 4 + 1; calls < goal; calls++) {
                call(job);
            }
        }
        best = fmin(best, elapsed / (double)calls);
    }
    return best;
}

static float* filled(int64_t count, float value) {
    float* array = aligned_alloc(64, (count / 16 + 1) * 64);
    if (array == NULL) {
        perror("small_calls");
        exit(1);
    }
    for (int64_t i = 0; i < count; i++) {
        array[i] = value;
    }
    return array;
}

int main(int count, char** arguments) {
    static const struct {
        const char* name;
        void (*call)(Job*);
    } subjects[] = {{"add-arrayc", add_arrayc},
                    {"add-openmp", add_openmp},
                    {"add-loop", add_loop},
                    {"region-arrayc", region_arrayc},
                    {"region-openmp", region_openmp}};
    for (size_t i = 0; count == 5 && i < sizeof subjects / sizeof *subjects; i++) {
        if (strcmp(arguments[3], subjects[i].name) == 0) {
            const int64_t amount = atoll(arguments[4]);
            Job job = {amount, atoi(arguments[2]), filled(amount, 1), filled(amount, 2), filled(amount, 0)};
            arrayc_set_threads(job.threads);
            omp_set_num_threads(job.threads);
            printf("%g\n", 1e9 * seconds_per_call(subjects[i].call, &job, atof(arguments[1])));
            const int adds = strncmp(subjects[i].name, "add", 3) == 0;
            return adds && amount > 0 && (job.sum[0] != 3 || job.sum[amount - 1] != 3);
        }
    }
    fprintf(stderr, "usage: small_calls SECONDS THREADS WHAT AMOUNT\n");
    return 2;
}
