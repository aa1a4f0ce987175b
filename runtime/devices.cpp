// Listing devices, and the lives of their contexts.

#include "runtime/context.h"
#include "runtime/lock.h"
#include "runtime/objects.h"
#include "runtime/process.h"
#include "runtime/thread_count.h"

#include <unistd.h>

using namespace arrayc::runtime;

namespace {

int openBackend(int kind, int index, void* const* stream, Backend*& backend) {
    if (kind < ARRAYC_DEVICE_CPU || kind > ARRAYC_DEVICE_OPENCL) {
        return fail(ARRAYC_ERROR_ARGUMENT, "%d is no kind of device", kind);
    }
    if (kind == ARRAYC_DEVICE_CPU) {
        backend = index == 0 ? create<Backend>() : nullptr;
        return index != 0           ? fail(ARRAYC_ERROR_DEVICE, "there is no CPU device %d, only 0", index)
               : backend == nullptr ? failForMemory()
                                    : ARRAYC_OK;
    }
    const Driver* driver = process().drivers[kind].load();
    return driver != nullptr ? driver->open(index, stream, backend)
                             : fail(ARRAYC_ERROR_DEVICE, "no library in this process was compiled with --device=%s",
                                    nameOfKind(kind));
}

/// The first seats of the pool that no context has. Without room there, it shares the first ones.
WorkerGroup findWorkers(int threads) {
    WorkerGroup group = {0, threads};
    const auto overlaps = [&](const arrayc_context& other) {
        return other.workers.threads > 1 && other.workers.offset < group.end() && group.offset < other.workers.end();
    };
    while (const arrayc_context* other = find(process().contexts, overlaps)) {
        group.offset = other->workers.end();
    }
    return group.end() < maximumThreads ? group : WorkerGroup{0, threads};
}

int createContext(int kind, int index, void* const* stream, int threads, arrayc_context** created) {
    if (created == nullptr) {
        return fail(ARRAYC_ERROR_ARGUMENT, "the pointer for the new context is null");
    }
    *created = nullptr;
    keepLoaded();
    Backend* backend = nullptr;
    if (const int status = openBackend(kind, index, stream, backend)) {
        return status;
    }
    auto* context = create<arrayc_context>(kind, index, backend, stream != nullptr);
    if (const int status = context == nullptr ? failForMemory() : context->start()) {
        backend->close();
        free(backend);
        free(context);
        return status;
    }
    const Lock lock(process().mutex);
    context->workers = threads > 0 ? findWorkers(threads) : WorkerGroup{};
    push(process().contexts, context);
    *created = context;
    return ARRAYC_OK;
}

/// The thread of a context from before a fork is gone.
int destroy(arrayc_context* context) {
    int status = ARRAYC_OK;
    if (context->process == getpid()) {
        status = context->await();
        context->stop();
    }
    free(context);
    return status;
}

} // namespace

int arrayc_list_devices(arrayc_device* devices, int room) {
    // A driver that is missing is no error here.
    const Message earlier = lastError();
    int total = 0;
    const auto add = [&](const arrayc_device& device) {
        if (devices != nullptr && total < room) {
            devices[total] = device;
        }
        ++total;
    };
    add({ARRAYC_DEVICE_CPU, 0, "CPU"});
    for (const std::atomic<const Driver*>& slot : process().drivers) {
        const Driver* driver = slot.load();
        int count = 0;
        if (driver == nullptr || driver->countDevices(count) != ARRAYC_OK) {
            continue;
        }
        for (int index = 0; index < count; ++index) {
            if (arrayc_device device = {driver->kind, index}; driver->describe(device) == ARRAYC_OK) {
                add(device);
            }
        }
    }
    lastError() = earlier;
    return total;
}

int arrayc_context_create(int kind, int index, arrayc_context** context) {
    return createContext(kind, index, nullptr, 0, context);
}

int arrayc_context_create_cpu(int threads, arrayc_context** context) {
    if (threads < 1 || threads > maximumThreads) {
        return fail(ARRAYC_ERROR_ARGUMENT, "a context has 1 to %d threads, not %d", maximumThreads, threads);
    }
    return createContext(ARRAYC_DEVICE_CPU, 0, nullptr, threads, context);
}

int arrayc_context_create_cuda(int index, void* stream, arrayc_context** context) {
    return createContext(ARRAYC_DEVICE_CUDA, index, &stream, 0, context);
}

int arrayc_context_destroy(arrayc_context* context) {
    if (context == nullptr) {
        return ARRAYC_OK;
    }
    const auto unlist = [&] {
        const Lock lock(process().mutex);
        return take(process().contexts, [&](const arrayc_context& each) { return &each == context; });
    };
    return unlist() != nullptr ? destroy(context)
                               : fail(ARRAYC_ERROR_ARGUMENT, "the context does not exist, or no longer");
}

int arrayc_await(arrayc_context* context) {
    const int status = checkContext(context);
    return status != ARRAYC_OK ? status : context->await();
}

int arrayc_shutdown() {
    const Lock lock(process().mutex);
    int first = ARRAYC_OK;
    Message error{};
    while (arrayc_context* context = pop(process().contexts)) {
        if (const int status = destroy(context); status != ARRAYC_OK && first == ARRAYC_OK) {
            first = status;
            error = lastError();
        }
    }
    for (const std::atomic<const Driver*>& slot : process().drivers) {
        if (const Driver* driver = slot.load()) {
            driver->shutDown();
        }
    }
    if (first != ARRAYC_OK) {
        lastError() = error;
    }
    return first;
}
