/* For any CPU, under an emulator. Prints the error if the library refuses the CPU. */

#include "host.h"
#include "kernels.h"
#include "narrow_arguments.h"

int32_t widen(int8_t a, uint8_t b, int16_t c, uint16_t d, int32_t e, uint32_t f, float g) {
    const volatile int64_t sum = (int64_t)a + b + c + d + e + f;
    return sum == INT64_C(-2) + 254 - 2 + 65534 - 2 + 4294967294 && g == 1.5F ? -7 : 0;
}

static int workers;

static void countWorker(const char* thread) {
    char name[64];
    snprintf(name, sizeof name, "/proc/%s/comm", thread);
    FILE* file = fopen(name, "r");
    workers += file != NULL && fgets(name, sizeof name, file) != NULL && strcmp(name, "arrayc-worker\n") == 0;
    assert(file != NULL && fclose(file) == 0);
}

int main(void) {
    float x = 1;
    if (doubled(1, &x, &x) == ARRAYC_ERROR_DEVICE) {
        puts(arrayc_last_error());
        return 0;
    }
    work(doubled);
    for (int attempt = 0; workers != 2; ++attempt) {
        assert(attempt < 1000 && usleep(10000) == 0);
        workers = 0;
        forOtherThreads(countWorker);
    }
    assert(pick(1, &x, -3, &x) == ARRAYC_ERROR_INDEX && strstr(arrayc_last_error(), "index -3") != NULL);
    const float rows[2][3] = {{3, 1, 2}, {-1, 9, 5}};
    float middle[2];
    assert(medians(2, 3, rows[0], middle) == ARRAYC_OK && middle[0] == 2 && middle[1] == 5);

    int64_t answer = 0;
    assert(relay(INT64_C(0x12345678FFFFFFFE), 1.5F, &answer) == ARRAYC_OK && answer == -7);
    double sum = 0;
    assert(total(-1, 255, -2, 65535, -3, UINT32_MAX, 0.5F, true, &sum) == ARRAYC_OK && sum == 4295033080.5);

    arrayc_context* context = NULL;
    assert(arrayc_context_create_cpu(2, &context) == ARRAYC_OK && doubled_on(context, 1, &x, &x) == ARRAYC_OK);
    assert(arrayc_context_destroy(context) == ARRAYC_OK && x == 4);
    puts("right");
    return 0;
}
