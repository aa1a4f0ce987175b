/* Reads the signatures of shapes.arr as data, and calls through them. */

#undef NDEBUG
#include "shapes.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

static void checkShapeFunctions(void) {
    int64_t shape[2] = {-1, -1};
    assert(shrunk_result_shape(7, 10, shape) == 24 && shape[0] == 4 && shape[1] == 6);
    assert(shrunk_result_shape(7, 3, shape) == 0 && shape[0] == 4 && shape[1] == 0);
    assert(split_head_shape(7, 3, NULL) == 2 && split_rest_shape(7, 3, NULL) == 5);
    assert(split_head_shape(7, -3, NULL) == 0 && split_rest_shape(7, -3, NULL) == 10);
    assert(turned_result_shape(2, 5, shape) == 10 && shape[0] == 5);
    assert(positives_result_shape(9, NULL) == 9 && cross_result_shape(NULL) == 3);
    assert(split_head_shape(7, 0, NULL) == -ARRAYC_ERROR_ARITHMETIC && strstr(arrayc_last_error(), "zero") != NULL);
    assert(shrunk_result_shape(-1, 10, NULL) == -ARRAYC_ERROR_ARGUMENT && strstr(arrayc_last_error(), "'h'") != NULL);
    assert(outer_f32_result_shape(INT64_C(1) << 40, INT64_C(1) << 40, NULL) == -ARRAYC_ERROR_ARGUMENT);

    const double x[5] = {0};
    double result = 7;
    double product = 0;
    const int64_t count = scaled_result_shape(5, 0.1, NULL);
    assert(scaled(5, x, 0.1, &result, &product) == ARRAYC_OK && count == (result == 1));
}

static void checkCall(void) {
    const arrayc_signature* signature = arrayc_signature_of_lengths();
    const int64_t starts[] = {0, 2, 7};
    int64_t found[2] = {0};
    arrayc_array arrays[3] = {{0}, {starts, ARRAYC_I64, 1, {3}, {1}}, {found, ARRAYC_I64, 1, {2}, {1}}};
    arrayc_value values[3];
    assert(arrayc_call(signature, arrays, values) == ARRAYC_OK && found[0] == 2 && found[1] == 5);
    assert(arrayc_find_shape(signature, values, 0, NULL) == -ARRAYC_ERROR_ARGUMENT);
    arrays[2].type = ARRAYC_F64;
    assert(arrayc_call(signature, arrays, values) == ARRAYC_ERROR_ARGUMENT);
    arrays[1].rank = 2;
    assert(arrayc_call(signature, arrays, values) == ARRAYC_ERROR_SHAPE);
}

static void print(const arrayc_signature* signature) {
    static const char* const roles[] = {"size", "scalar", "in", "inout", "out", "strides", "length"};
    printf("%s '%s':", signature->name, signature->comment);
    for (int64_t position = 0; position < signature->count; ++position) {
        const arrayc_argument* each = &signature->arguments[position];
        printf(" %s '%s' %d", roles[each->role], each->name, (int)each->type);
        for (int64_t axis = 0; axis < each->rank; ++axis) {
            printf("[%s]", each->dimensions[axis]);
        }
        if (each->role == ARRAYC_SIZE) {
            printf(" from %d.%d-%d;", (int)each->source, (int)each->source_axis, (int)each->source_offset);
        } else {
            printf(" layout %d align %d;", (int)each->layout, (int)each->alignment);
        }
    }
    printf("\n");
}

int main(void) {
    checkShapeFunctions();
    checkCall();
    assert(arrayc_signature_at(-1) == NULL);
    for (int64_t index = 0; arrayc_signature_at(index) != NULL; ++index) {
        print(arrayc_signature_at(index));
    }
    return 0;
}
