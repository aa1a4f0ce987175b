/* Calls before and after `main`, which exits while the workers are idle, or with an argument while they are busy. */

#include "host.h"
#include "kernels.h"

static void call(const char* when) {
    work(doubled);
    assert(doubled(-1, NULL, NULL) == ARRAYC_ERROR_ARGUMENT && strstr(arrayc_last_error(), "-1") != NULL);
    printf("%s ", when);
}

/* As early as the runtime's own, and ahead of it where this file is linked first. */
__attribute__((constructor(101))) static void construct(void) {
    call("constructor");
}

__attribute__((destructor(101))) static void destruct(void) {
    call("destructor");
}

static void atExit(void) {
    call("atexit");
}

static void* keepBusy(void* unused) {
    static float x[16 * length];
    while (doubled(16 * length, x, x) == ARRAYC_OK) {
    }
    abort();
    return unused;
}

int main(int count, char** words) {
    atexit(atExit);
    call("main");
    assert(countThreads() == 3);
    pthread_t thread;
    assert(count == 1 || (words[1] != NULL && pthread_create(&thread, NULL, keepBusy, NULL) == 0));
    usleep(20000);
    exit(0);
}
