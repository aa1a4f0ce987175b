/* Calls from a thread with a stack of 64 KiB, with the default count of threads and with the largest. */

#include "host.h"
#include "kernels.h"

enum { rows = 2048, columns = 36 };

static void* call(void* unused) {
    /* Each step of a radix sort splits off only one of these. */
    static uint64_t keys[rows][columns];
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < 11; ++column) {
            keys[row][column] = UINT64_C(1) << (63 - 6 * column);
        }
    }
    static uint64_t totals[rows];
    for (int threads = 0; threads <= 512; threads += 512) {
        arrayc_set_threads(threads);
        assert(deep(rows, columns, keys[0], 0, totals) == ARRAYC_OK && totals[0] == keys[0][0] + 8);
        assert(deep(rows, columns, keys[0], 512, totals) == ARRAYC_ERROR_INDEX);
    }
    return unused;
}

int main(void) {
    unsetenv("ARRAYC_NUM_THREADS");
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    assert(pthread_attr_setstacksize(&attributes, 64 << 10) == 0);
    pthread_t thread;
    assert(pthread_create(&thread, &attributes, call, NULL) == 0 && pthread_join(thread, NULL) == 0);
    assert(countThreads() > 100);
    return 0;
}
