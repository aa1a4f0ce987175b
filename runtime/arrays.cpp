// The arrays of a context.

#include "runtime/context.h"
#include "runtime/lock.h"
#include "runtime/objects.h"

#include <algorithm>
#include <cinttypes>

using namespace arrayc::runtime;

namespace {

int checkBytes(const arrayc_context* context, int64_t bytes) {
    const int status = checkContext(context);
    return status != ARRAYC_OK || bytes >= 0 ? status
                                             : fail(ARRAYC_ERROR_ARGUMENT, "the count of bytes is %" PRId64, bytes);
}

template <typename Copy>
int copyInOrder(arrayc_context* context, const void* onHost, const void* onDevice, int64_t bytes, Copy copy) {
    if (const int status = checkBytes(context, bytes)) {
        return status;
    }
    if (bytes > 0 && onHost == nullptr) {
        return fail(ARRAYC_ERROR_ARGUMENT, "the pointer to the host's memory is null");
    }
    return context->runAndWait([&](int status) {
        status = context->settle(status);
        if (status != ARRAYC_OK || bytes == 0) {
            return status;
        }
        status = context->backend->checkRange(static_cast<const std::byte*>(onDevice), bytes);
        return status != ARRAYC_OK ? status : copy(*context->backend);
    });
}

int release(Task& task, arrayc_context& context, int status) {
    auto* allocation = reinterpret_cast<Allocation*>(&task);
    status = context.settle(status);
    context.backend->release(allocation->array);
    free(allocation);
    return status;
}

} // namespace

int arrayc_allocate(arrayc_context* context, int64_t bytes, void** array) {
    if (array == nullptr) {
        return fail(ARRAYC_ERROR_ARGUMENT, "the pointer for the new array is null");
    }
    *array = nullptr;
    if (const int status = checkBytes(context, bytes)) {
        return status;
    }
    auto* allocation = create<Allocation>(Task{release});
    if (allocation == nullptr) {
        return failForMemory();
    }
    if (const int status = context->backend->allocate(std::max<int64_t>(bytes, 1), allocation->array)) {
        free(allocation);
        return status;
    }
    const Lock lock(context->mutex);
    push(context->allocations, allocation);
    *array = allocation->array;
    return ARRAYC_OK;
}

int arrayc_free(arrayc_context* context, void* array) {
    if (const int status = checkContext(context); status != ARRAYC_OK || array == nullptr) {
        return status;
    }
    Allocation* allocation = [&] {
        const Lock lock(context->mutex);
        return take(context->allocations, [&](const Allocation& each) { return each.array == array; });
    }();
    if (allocation == nullptr) {
        return fail(ARRAYC_ERROR_ARGUMENT, "the array was not allocated in this context, or has been freed");
    }
    context->submit(allocation->release);
    return ARRAYC_OK;
}

int arrayc_copy_from_host(arrayc_context* context, void* target, const void* source, int64_t bytes) {
    return copyInOrder(context, source, target, bytes, [&](Backend& backend) {
        return backend.upload(static_cast<std::byte*>(target), source, bytes);
    });
}

int arrayc_copy_to_host(arrayc_context* context, void* target, const void* source, int64_t bytes) {
    return copyInOrder(context, target, source, bytes, [&](Backend& backend) {
        return backend.download(target, static_cast<const std::byte*>(source), bytes);
    });
}
