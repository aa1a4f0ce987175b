/* Calls from each thread of an OpenMP region. */

#include "host.h"
#include "kernels.h"

int main(void) {
    int calls = 0;
#pragma omp parallel for num_threads(4) reduction(+ : calls)
    for (int round = 0; round < 64; ++round) {
        work(doubled);
        float x = 0;
        char wanted[32];
        snprintf(wanted, sizeof wanted, "index %d ", round + 1);
        assert(pick(1, &x, round + 1, &x) == ARRAYC_ERROR_INDEX && strstr(arrayc_last_error(), wanted) != NULL);
        ++calls;
    }
    /* OpenMP's four and two workers, however many callers there are. */
    assert(calls == 64 && countThreads() == 6);
    return 0;
}
