/* Loads the library of kernels.arr, makes it start its workers, and unloads it while they still spin. */

#include <assert.h>
#include <dlfcn.h>
#include <stdint.h>
#include <unistd.h>

enum { count = 1 << 21 };
static float values[count];

int main(void) {
    for (int round = 0; round < 10; ++round) {
        void* library = dlopen("./kernels.so", RTLD_NOW);
        assert(library);
        int (*twice)(int64_t, const float*, float*) = dlsym(library, "twice");
        values[count - 1] = 1;
        assert(twice(count, values, values) == 0 && values[count - 1] == 2);
        assert(dlclose(library) == 0);
        usleep(1000);
    }
    return 0;
}
