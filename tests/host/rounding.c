/* Loading and calling leave the floating-point mode alone, and workers take the caller's. The argument is a library. */

#include "host.h"

#include <fenv.h>
#include <float.h>

static float x[length];
static float results[length];
static int32_t seen[length];

static femode_t currentMode(void) {
    femode_t mode;
    memset(&mode, 0, sizeof mode);
    fegetmode(&mode);
#ifdef __x86_64__
    /* These flags only say which exceptions have happened. */
    mode.__mxcsr &= ~0x3FU;
#endif
    return mode;
}

static void expectMode(femode_t wanted) {
    const femode_t mode = currentMode();
    assert(memcmp(&mode, &wanted, sizeof mode) == 0);
}

int main(int count, char** paths) {
    assert(count == 2);
    const femode_t initial = currentMode();
    void* library = load(paths[1]);
    expectMode(initial);
    Doubling* doubled = dlsym(library, "doubled");
    int (*modes)(int64_t, const float*, int32_t*) = dlsym(library, "modes");
    const int directions[] = {FE_TONEAREST, FE_UPWARD, FE_TOWARDZERO, FE_DOWNWARD, FE_TONEAREST};
    for (size_t turn = 0; turn < sizeof directions / sizeof *directions; ++turn) {
        fesetround(directions[turn]);
        const femode_t chosen = currentMode();
        memset(x, 0, sizeof x);
        assert(modes(length, x, seen) == 0);
        /* Twice the largest float overflows only if it may round up, and a subnormal must not be flushed. */
        for (int index = 0; index < length; ++index) {
            x[index] = index % 2 == 0 ? FLT_MAX : FLT_TRUE_MIN;
        }
        assert(doubled(length, x, results) == 0);
        expectMode(chosen);
        const int overflows = directions[turn] == FE_TONEAREST || directions[turn] == FE_UPWARD;
        for (int index = 0; index < length; index += 2) {
            assert(seen[index] == directions[turn]);
            assert((results[index] > FLT_MAX) == overflows && results[index + 1] == 2 * FLT_TRUE_MIN);
        }
    }
    return 0;
}
