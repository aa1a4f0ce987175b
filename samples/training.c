/* Data-parallel training. Two contexts take half of the examples each, and merge their gradients in every step. The
 * losses are printed beside those of one context that takes all the examples.
 *
 *     arrayc training.arr --device=opencl -o training.a
 *     cc training.c training.a -lm -pthread -o training && ./training opencl
 */

#include "training.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { examples = 2048, features = 16, hidden = 32, steps = 100, mostReplicas = 2 };
enum { innerCount = features * hidden, weightCount = innerCount + hidden };

static float x[examples * features], y[examples], start[weightCount];

/* A context, and the arrays that live in it. */
typedef struct {
    arrayc_context* context;
    float *x, *y, *weights, *gradient, *loss;
} Replica;

static void check(int status) {
    if (status != ARRAYC_OK) {
        fprintf(stderr, "%s\n", arrayc_last_error());
        exit(1);
    }
}

static float* place(arrayc_context* context, const float* values, int64_t count) {
    const int64_t bytes = count * (int64_t)sizeof(float);
    void* array = NULL;
    check(arrayc_allocate(context, bytes, &array));
    if (values != NULL) {
        check(arrayc_copy_from_host(context, array, values, bytes));
    }
    return array;
}

static Replica createReplica(int kind, int64_t first, int64_t rows) {
    Replica replica;
    check(arrayc_context_create(kind, 0, &replica.context));
    replica.x = place(replica.context, x + first * features, rows * features);
    replica.y = place(replica.context, y + first, rows);
    replica.weights = place(replica.context, start, weightCount);
    replica.gradient = place(replica.context, NULL, weightCount);
    replica.loss = place(replica.context, NULL, 1);
    return replica;
}

/* Nothing here waits but the last copy. */
static float takeStep(const Replica* replicas, int count) {
    const Replica* leader = &replicas[0];
    for (const Replica* each = replicas; each < replicas + count; ++each) {
        check(gradients_on(each->context, examples / count, features, hidden, each->x, each->y, each->weights,
                           each->weights + innerCount, each->loss, each->gradient, each->gradient + innerCount));
    }
    for (const Replica* other = replicas + 1; other < replicas + count; ++other) {
        const arrayc_merging sums[] = {
            {leader->gradient, ARRAYC_ADD, other->context, other->gradient, ARRAYC_F32, weightCount},
            {leader->loss, ARRAYC_ADD, other->context, other->loss, ARRAYC_F32, 1},
        };
        check(arrayc_merge(leader->context, sums, 2));
    }
    check(descend_on(leader->context, weightCount, leader->weights, leader->gradient, 0.1F / examples));
    for (const Replica* other = replicas + 1; other < replicas + count; ++other) {
        const arrayc_merging copy = {other->weights,  ARRAYC_COPY, leader->context,
                                     leader->weights, ARRAYC_F32,  weightCount};
        check(arrayc_merge(other->context, &copy, 1));
    }
    float loss = 0;
    check(arrayc_copy_to_host(leader->context, &loss, leader->loss, sizeof loss));
    return loss / examples;
}

static void train(int kind, int count, float* losses) {
    Replica replicas[mostReplicas];
    for (int number = 0; number < count; ++number) {
        replicas[number] = createReplica(kind, number * examples / count, examples / count);
    }
    for (int step = 0; step <= steps; ++step) {
        losses[step] = takeStep(replicas, count);
    }
    check(arrayc_shutdown());
}

int main(int count, char** arguments) {
    const char* device = count > 1 ? arguments[1] : "cpu";
    const int kind = strcmp(device, "cuda") == 0     ? ARRAYC_DEVICE_CUDA
                     : strcmp(device, "opencl") == 0 ? ARRAYC_DEVICE_OPENCL
                                                     : ARRAYC_DEVICE_CPU;
    float alone[steps + 1];
    float shared[steps + 1];
    check(make_problem(examples, features, weightCount, x, y, start));
    train(kind, 1, alone);
    train(kind, mostReplicas, shared);
    printf("step  one context  two contexts\n");
    for (int step = 0; step <= steps; step += 20) {
        printf("%4d  %11.7f  %12.7f\n", step, alone[step], shared[step]);
    }
    return 0;
}
