/* Forks while other threads are inside calls, which use the pool, scratch memory and contexts. */

#include "host.h"
#include "kernels.h"

enum { rows = 4, columns = 1 << 16 };

static void sortRows(void) {
    static const float x[rows * columns];
    float results[rows];
    assert(medians(rows, columns, x, results) == ARRAYC_OK && results[0] == 0);
}

static void mergeInContext(void) {
    float target = 1;
    const float source = 2;
    arrayc_context* context = NULL;
    assert(arrayc_context_create_cpu(2, &context) == ARRAYC_OK);
    const arrayc_merging merging = {&target, ARRAYC_ADD, context, &source, ARRAYC_F32, 1};
    assert(arrayc_merge(context, &merging, 1) == ARRAYC_OK && arrayc_context_destroy(context) == ARRAYC_OK);
    assert(target == 3);
}

static void listSignatures(void) {
    assert(arrayc_signature_at(0) != NULL);
}

static void* repeat(void* action) {
    while (true) {
        ((void (*)(void))action)();
    }
    return NULL;
}

int main(void) {
    pthread_t thread;
    assert(pthread_create(&thread, NULL, repeat, sortRows) == 0);
    assert(pthread_create(&thread, NULL, repeat, mergeInContext) == 0);
    assert(pthread_create(&thread, NULL, repeat, listSignatures) == 0);
    for (int round = 0; round < 100; ++round) {
        const pid_t child = fork();
        if (child == 0) {
            alarm(60);
            work(doubled);
            assert(countThreads() == 3);
            sortRows();
            mergeInContext();
            listSignatures();
            _exit(0);
        }
        expectSuccess(child);
    }
    return 0;
}
