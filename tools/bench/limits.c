// The limits of the hardware, on all cores: the peak rate of multiply-adds, and the times of simple streams.
//
//   limits BYTES...
//
// Prints the f32 and the f64 operations a second. Then for each footprint comes a line with the bytes a second, read
// and written together, of a read, an addition, a copy and a fill whose arrays have that total size.

#include <float.h>
#include <immintrin.h>
#include <math.h>
#include <omp.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#if defined(__AVX512F__)
#define VECTOR_BYTES 64
#define STORE_PAST_CACHE _mm512_stream_ps
#elif defined(__AVX__)
#define VECTOR_BYTES 32
#define STORE_PAST_CACHE _mm256_stream_ps
#else
#define VECTOR_BYTES 16
#define STORE_PAST_CACHE _mm_stream_ps
#endif

// Left to itself, gcc does not fuse a chain of multiply-adds for every CPU.
#if defined(__AVX512F__)
#define MULTIPLY_ADD(kind, a, b, c) _mm512_fmadd_##kind(a, b, c)
#elif defined(__FMA__)
#define MULTIPLY_ADD(kind, a, b, c) _mm256_fmadd_##kind(a, b, c)
#else
#define MULTIPLY_ADD(kind, a, b, c) ((a) * (b) + (c))
#endif

typedef float Floats __attribute__((vector_size(VECTOR_BYTES)));
typedef double Doubles __attribute__((vector_size(VECTOR_BYTES)));

enum {
    // Enough for two units with a latency of five cycles, and few enough for 16 registers.
    CHAINS = 12,
    CHAIN_LENGTH = 1 << 19,
    // A core's prefetchers can fetch more from several places at once than from one.
    MOST_CURSORS = 4,
    HUGE_PAGE_BYTES = 2 << 20,
    LEAST_TRIES = 3,
};
static const double SECONDS_OF_TRIES = 0.04;

// The compiler can neither know what it reads here nor drop what it writes.
static volatile float opaque = 0.5F;

#define DEFINE_PEAK(name, Vector, Element, kind)                                                                       \
    static double name(void) {                                                                                         \
        double best = DBL_MAX;                                                                                         \
        for (int try = 0; try < 100; try++) {                                                                          \
            const double start = omp_get_wtime();                                                                      \
            _Pragma("omp parallel") {                                                                                  \
                const Vector factor = (Vector){0} + (Element)opaque;                                                   \
                Vector chains[CHAINS];                                                                                 \
                for (int chain = 0; chain < CHAINS; chain++) {                                                         \
                    chains[chain] = factor + (Element)chain;                                                           \
                }                                                                                                      \
                for (int step = 0; step < CHAIN_LENGTH; step++) {                                                      \
                    _Pragma("GCC unroll 12") for (int chain = 0; chain < CHAINS; chain++) {                            \
                        chains[chain] = MULTIPLY_ADD(kind, chains[chain], factor, factor);                             \
                    }                                                                                                  \
                }                                                                                                      \
                _Pragma("GCC unroll 12") for (int chain = 0; chain < CHAINS; chain++) {                                \
                    __asm__ volatile("" : : "v"(chains[chain]));                                                       \
                }                                                                                                      \
            }                                                                                                          \
            best = fmin(best, omp_get_wtime() - start);                                                                \
        }                                                                                                              \
        return 2.0 * (VECTOR_BYTES / sizeof(Element)) * CHAINS * CHAIN_LENGTH * omp_get_max_threads() / best;          \
    }

DEFINE_PEAK(peak_f32, Floats, float, ps)
DEFINE_PEAK(peak_f64, Doubles, double, pd)

typedef enum { READ, ADD, COPY, FILL, STREAM_COUNT } Stream;
static const long ARRAY_COUNTS[STREAM_COUNT] = {[READ] = 1, [ADD] = 3, [COPY] = 2, [FILL] = 1};

// One thread's share. Its arrays have `length` vectors each, and follow each other from `out`.
static inline __attribute__((always_inline)) void walk(Stream stream, bool past_cache, long cursors, Floats* out,
                                                       long length) {
    const long line = 64 / VECTOR_BYTES;
    const long part = length / cursors;
    const Floats* x = out + length;
    const Floats* y = x + length;
    const Floats constant = (Floats){0} + opaque;
    for (long first = 0; first < part; first += line) {
        for (long cursor = 0; cursor < cursors; cursor++) {
            for (long offset = 0; offset < line; offset++) {
                const long i = cursor * part + first + offset;
                Floats value = stream == READ ? out[i] : stream == ADD ? x[i] + y[i] : stream == COPY ? x[i] : constant;
                __asm__ volatile("" : "+v"(value));
                if (stream != READ && past_cache) {
                    STORE_PAST_CACHE((float*)&out[i], value);
                } else if (stream != READ) {
                    out[i] = value;
                }
            }
        }
    }
    _mm_sfence();
}

static double bytes_per_second(Stream stream, bool past_cache, long cursors, Floats* memory, long bytes) {
    // Whole cache lines for each cursor, and an odd number of them, so that the cursors fall into different sets.
    const long threads = omp_get_max_threads();
    const long lines = bytes / (64 * MOST_CURSORS * ARRAY_COUNTS[stream] * threads) | 1;
    const long length = lines * MOST_CURSORS * (64 / VECTOR_BYTES);
    const double end = omp_get_wtime() + SECONDS_OF_TRIES;
    double best = DBL_MAX;
    for (int try = 0; try < LEAST_TRIES || omp_get_wtime() < end; try++) {
        const double start = omp_get_wtime();
#pragma omp parallel
        {
            Floats* mine = memory + omp_get_thread_num() * ARRAY_COUNTS[stream] * length;
            // Constant arguments give each kind of stream a loop of its own.
            if (stream == READ) {
                walk(READ, false, cursors, mine, length);
            } else if (stream == ADD) {
                walk(ADD, past_cache, cursors, mine, length);
            } else if (stream == COPY) {
                walk(COPY, past_cache, cursors, mine, length);
            } else {
                walk(FILL, past_cache, cursors, mine, length);
            }
        }
        best = fmin(best, omp_get_wtime() - start);
    }
    return (double)(threads * ARRAY_COUNTS[stream] * length * VECTOR_BYTES) / best;
}

static void print_streams(long bytes) {
    const long room = (bytes / HUGE_PAGE_BYTES + 2) * HUGE_PAGE_BYTES;
    Floats* memory = aligned_alloc(HUGE_PAGE_BYTES, room);
    if (memory == NULL) {
        perror("limits");
        exit(1);
    }
    madvise(memory, room, MADV_HUGEPAGE); // as NumPy does for the kernels' arrays
#pragma omp parallel for
    for (long i = 0; i < room / VECTOR_BYTES; i++) {
        memory[i] = (Floats){0} + 1;
    }
    for (Stream stream = 0; stream < STREAM_COUNT; stream++) {
        double best = 0;
        for (long cursors = 1; cursors <= MOST_CURSORS; cursors *= 2) {
            best = fmax(best, bytes_per_second(stream, false, cursors, memory, bytes));
            if (stream != READ) {
                best = fmax(best, bytes_per_second(stream, true, cursors, memory, bytes));
            }
        }
        printf("%g ", best);
    }
    printf("\n");
    free(memory);
}

int main(int count, char** arguments) {
    printf("%g %g\n", peak_f32(), peak_f64());
    for (int i = 1; i < count; i++) {
        print_streams(atol(arguments[i]));
    }
}
