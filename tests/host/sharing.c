/* The libraries that are named as arguments share their state with each other, and with the two that are linked. */

#include "host.h"
#include "kernels.h"
#include "other.h"

int main(int count, char** paths) {
    arrayc_set_threads(3);
    work(doubled);
    work(other_doubled);
    float x = 0;
    assert(other_pick(1, &x, 7, &x) == ARRAYC_ERROR_INDEX && strstr(arrayc_last_error(), "index 7") != NULL);
    for (int position = 1; position < count; ++position) {
        void* library = load(paths[position]);
        int (*getThreads)(void) = dlsym(library, "arrayc_get_threads");
        void (*setThreads)(int) = dlsym(library, "arrayc_set_threads");
        const char* (*lastError)(void) = dlsym(library, "arrayc_last_error");
        int (*itsPick)(int64_t, const float*, int64_t, float*) = dlsym(library, "pick");
        assert(itsPick != pick && getThreads() == 3);
        setThreads(2);
        assert(arrayc_get_threads() == 2);
        arrayc_set_threads(3);
        work(dlsym(library, "doubled"));
        assert(itsPick(1, &x, 8, &x) == ARRAYC_ERROR_INDEX && strstr(arrayc_last_error(), "index 8") != NULL);
        assert(pick(1, &x, 9, &x) == ARRAYC_ERROR_INDEX && strstr(lastError(), "index 9") != NULL);
    }
    assert(countThreads() == 3);
    return 0;
}
