/* For a build with a sanitizer. Workers run code that it sees: `mark`, and the C library's functions. With an argument,
 * there is a true race. */

#include "sanitized.h"

#include "host.h"
#include "kernels.h"

enum { rows = 16, columns = 1 << 15 };

static int64_t places[length];
static int32_t cells[length];

int32_t mark(int64_t place) {
    return ++cells[place];
}

static void* sortRows(void* unused) {
    for (int round = 0; round < 5; ++round) {
        float* x = calloc(rows * columns, sizeof(float));
        float results[rows];
        assert(medians(rows, columns, x, results) == ARRAYC_OK && medians(1, rows * columns, x, results) == ARRAYC_OK);
        uint64_t* totals = malloc(columns * sizeof(uint64_t));
        assert(deep(columns, 8, (const uint64_t*)x, 512, totals) == ARRAYC_ERROR_INDEX);
        assert(strstr(arrayc_last_error(), "index 512") != NULL);
        free(totals);
        free(x);
    }
    return unused;
}

int main(int count, char** words) {
    const bool races = count > 1 && words[1] != NULL;
    pthread_t thread;
    assert(pthread_create(&thread, NULL, sortRows, NULL) == 0);
    sortRows(NULL);
    assert(pthread_join(thread, NULL) == 0);
    static int32_t results[length];
    for (int round = 0; round < 10; ++round) {
        for (int index = 0; index < length; ++index) {
            places[index] = races ? 0 : (index + round * 100003) % length;
            cells[index] = round;
        }
        assert(marks(length, places, results) == ARRAYC_OK);
        assert(races || (results[length - 1] == round + 1 && cells[length - 1] == round + 1));
    }
    return 0;
}
