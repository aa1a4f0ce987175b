/* Uses the C interface of kernels.arr, as C and as C++. A broken promise ends it with a failed assertion. */

#include "kernels.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static void check_calls(void) {
    const float x[3] = {1, 2, 3};
    float y[3] = {0};
    assert(twice(3, x, y) == ARRAYC_OK && y[0] == 2 && y[2] == 6);
    assert(axpy(3, 10, x, y) == ARRAYC_OK && y[0] == 12 && y[2] == 36);

    const int32_t words[2] = {0x10002, 0x30004};
    int32_t low[2] = {0};
    int32_t high[2] = {0};
    assert(halves(1, 2, words, low, high) == ARRAYC_OK && low[1] == 4 && high[1] == 3);

    const uint8_t bytes[2] = {0};
    int64_t total = 0;
    assert(awkward(2, 40, true, bytes, &total) == ARRAYC_OK && total == 42);
}

static void check_arguments(void) {
    const float x[1] = {1};
    float y[1] = {7};
    assert(twice(-1, x, y) == ARRAYC_ERROR_ARGUMENT);
    assert(twice((INT64_C(1) << 48) + 1, x, y) == ARRAYC_ERROR_ARGUMENT);
    assert(twice(1, NULL, y) == ARRAYC_ERROR_ARGUMENT);
    assert(twice(1, x, NULL) == ARRAYC_ERROR_ARGUMENT);
    assert(y[0] == 7);
    assert(twice(0, NULL, NULL) == ARRAYC_OK);

    const int32_t words[2] = {0};
    int32_t parts[4] = {0};
    assert(halves(INT64_C(1) << 40, INT64_C(1) << 40, words, parts, parts + 2) == ARRAYC_ERROR_ARGUMENT);
    assert(halves(1, 2, words, parts, parts + 1) == ARRAYC_ERROR_ARGUMENT);
}

static void check_overlapping_input(void) {
    float x[4] = {1, 2, 3, 0};
    assert(twice(3, x, x + 1) == ARRAYC_OK && x[1] == 2 && x[2] == 4 && x[3] == 6);
    assert(twice(4, x, x) == ARRAYC_OK && x[0] == 2 && x[3] == 12);
}

static void check_errors(void) {
    const double x[2] = {5, 6};
    double element = 0;
    assert(at(2, x, 10, &element) == ARRAYC_ERROR_INDEX);
    assert(strstr(arrayc_last_error(), "kernels.arr:4:") && strstr(arrayc_last_error(), "index 10"));
    assert(at(2, x, 1, &element) == ARRAYC_OK && element == 6);
}

static void check_threads(void) {
    const int count = 1 << 21;
    float* x = (float*)malloc(count * sizeof *x);
    for (int i = 0; i < count; ++i) {
        x[i] = (float)i;
    }
    arrayc_set_threads(3);
    assert(arrayc_get_threads() == 3);
    assert(twice(count, x, x) == ARRAYC_OK);
    for (int i = 0; i < count; ++i) {
        assert(x[i] == (float)(2 * i));
    }
    free(x);
}

int main(void) {
    check_calls();
    check_arguments();
    check_overlapping_input();
    check_errors();
    check_threads();
    return 0;
}
