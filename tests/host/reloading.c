/* Loads and closes two libraries again and again, while their workers still spin. Nothing is linked. */

#include "host.h"

enum { rows = 64, columns = 4096, rounds = 1000, warmRounds = 50 };

static float values[rows * columns];

static void* use(void* library) {
    int (*medians)(int64_t, int64_t, const float*, float*) = dlsym(library, "medians");
    float results[rows];
    assert(medians(rows, columns, values, results) == 0 && results[0] == 0);
    assert(medians(-1, columns, values, results) == 1);
    return NULL;
}

int main(int count, char** paths) {
    assert(count == 3);
    unsigned long long kilobytes = 0;
    for (int round = 0; round < warmRounds + rounds; ++round) {
        kilobytes = round == warmRounds ? statusField("self", "VmRSS:", 10) : kilobytes;
        void* libraries[2] = {load(paths[1]), load(paths[2])};
        use(libraries[1]);
        pthread_t thread;
        assert(pthread_create(&thread, NULL, use, libraries[round % 2]) == 0 && pthread_join(thread, NULL) == 0);
        assert(dlclose(libraries[0]) == 0 && dlclose(libraries[1]) == 0);
    }
    usleep(100000);
    assert(countThreads() == 3);
    assert(statusField("self", "VmRSS:", 10) < kilobytes + 512);
    /* Only the first holds the pool. */
    assert(dlopen(paths[2], RTLD_NOW | RTLD_NOLOAD) == NULL);

    /* A context outlives the library that has made it. */
    void* library = load(paths[2]);
    int (*create)(int, int, void**) = dlsym(library, "arrayc_context_create");
    void* context = NULL;
    assert(create(0, 0, &context) == 0 && dlclose(library) == 0);
    int (*destroy)(void*) = dlsym(load(paths[1]), "arrayc_context_destroy");
    assert(destroy(context) == 0);
    return 0;
}
