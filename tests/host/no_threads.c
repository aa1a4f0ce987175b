/* The system refuses every thread. */

#include "host.h"
#include "kernels.h"

#include <errno.h>

static int refusals;

/* Linked with --wrap=pthread_create. */
int __wrap_pthread_create(void) {
    ++refusals;
    return EAGAIN;
}

int main(void) {
    work(doubled);
    work(doubled);
    assert(refusals > 0 && countThreads() == 1);
    arrayc_context* context = NULL;
    assert(arrayc_context_create(ARRAYC_DEVICE_CPU, 0, &context) == ARRAYC_ERROR_MEMORY && context == NULL);
    return 0;
}
