/* Calls blur.arr from C. CMakeLists.txt and Makefile each build it. */

#include "blur.h"

#include <stdio.h>
#include <stdlib.h>

int main(void) {
    const float image[4][2] = {{0, 0}, {8, 4}, {0, 4}, {16, 0}};
    const int64_t count = blur_result_shape(4, 2, NULL);
    float* blurred = malloc(count * sizeof(float));
    if (blur(4, 2, image[0], blurred) != ARRAYC_OK) {
        fprintf(stderr, "%s\n", arrayc_last_error());
        return 1;
    }
    for (int64_t position = 0; position < count; ++position) {
        printf("%g\n", blurred[position]);
    }
    free(blurred);
    return 0;
}
