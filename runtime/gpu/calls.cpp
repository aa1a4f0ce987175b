#include "runtime/errors.h"
#include "runtime/gpu/buffer.h"
#include "runtime/lock.h"
#include "runtime/objects.h"
#include "runtime/process.h"

#include <cstdlib>

using namespace arrayc::runtime;

namespace {

enum Origin : uint8_t { Input, Inout, Output, Table };

/// One call of an export.
struct Call {
    Gpu& gpu;
    const arrayc_rt_module& module;
    /// Where the caller's arrays are.
    Buffer::Home home;
    Buffer* buffers = nullptr;
    void* frame = nullptr;
};

constinit thread_local Call* current = nullptr;

int run(Call call, const arrayc_rt_export& function, const uint64_t* words) {
    Call* const outer = std::exchange(current, &call);
    int status = function.call(words);
    if (status != ARRAYC_OK || call.home == Buffer::Home::Host) {
        status = call.gpu.finishAfter(status);
    }
    while (Buffer* buffer = pop(call.buffers)) {
        status = status == ARRAYC_OK && buffer->isWritten ? buffer->returnHome() : status;
        buffer->close();
        free(buffer);
    }
    arrayc_rt_free_all(&call.frame);
    current = outer;
    return status;
}

int openDefault(const GpuDriver& driver) {
    const char* chosen = getenv("ARRAYC_DEVICE_INDEX");
    char* end = nullptr;
    const long index = chosen == nullptr ? 0 : strtol(chosen, &end, 10);
    if ((end != nullptr && *end != '\0') || index < 0 || index >= mostDevices) {
        return fail(ARRAYC_ERROR_DEVICE, "ARRAYC_DEVICE_INDEX is '%s', which is not the number of a device", chosen);
    }
    return driver.open(static_cast<int>(index), nullptr, driver.defaultGpu->backend);
}

} // namespace

int arrayc::runtime::runInContext(Backend& backend, const arrayc_rt_export& function, const uint64_t* words) {
    return run({static_cast<Gpu&>(backend), *function.module, Buffer::Home::Device}, function, words);
}

int arrayc_rt_device_run(const arrayc_rt_export* function, const uint64_t* words) {
    const auto& driver = *static_cast<const GpuDriver*>(process().drivers[function->module->runner->kind].load());
    // This also refuses a child of fork, in which the mutex may be held for ever.
    if (int count = 0; const int status = driver.countDevices(count)) {
        return status;
    }
    DefaultGpu& shared = *driver.defaultGpu;
    const Lock lock(shared.mutex);
    if (const int status = shared.backend == nullptr ? openDefault(driver) : ARRAYC_OK) {
        return status;
    }
    return run({*static_cast<Gpu*>(shared.backend), *function->module, Buffer::Home::Host}, *function, words);
}

int arrayc_rt_device_allocate(int64_t bytes, Buffer** buffer) {
    *buffer = create<Buffer>(current->gpu, &current->frame, bytes);
    if (*buffer == nullptr) {
        return failForMemory();
    }
    push(current->buffers, *buffer);
    return ARRAYC_OK;
}

int arrayc_rt_device_view(int64_t origin, std::byte* address, int64_t below, int64_t bytes, const int64_t* layout,
                          Buffer** buffer) {
    if (const int status = arrayc_rt_device_allocate(bytes, buffer)) {
        return status;
    }
    // On a device, a result may be the very array that is an input.
    const Buffer::Home home = origin == Table ? Buffer::Home::Host : current->home;
    (*buffer)->borrow(home, address, below, layout, origin != Output || home == Buffer::Home::Device);
    (*buffer)->isWritten = origin == Inout || origin == Output;
    return ARRAYC_OK;
}

int arrayc_rt_device_enter() {
    int status = ARRAYC_OK;
    for (Buffer* buffer = current->buffers; buffer != nullptr && status == ARRAYC_OK; buffer = buffer->next) {
        status = buffer->checkDevice();
    }
    return status;
}

// A result comes back from the device as a whole, so on the host even the very same array is in danger.
int arrayc_rt_device_snapshot(Buffer* buffer, int64_t isEndangered) {
    const auto overwrites = [&](const Buffer& other) { return other.isWritten && other.overlaps(*buffer); };
    return isEndangered != 0 || find(current->buffers, overwrites) != nullptr ? buffer->leaveHome() : ARRAYC_OK;
}

int arrayc_rt_device_free(Buffer* buffer) {
    if (take(current->buffers, [&](const Buffer& each) { return &each == buffer; }) != nullptr) {
        buffer->close();
        free(buffer);
    }
    return ARRAYC_OK;
}

int arrayc_rt_device_open(Buffer* buffer, int64_t writes, std::byte** address) {
    return buffer->onHost(writes != 0, *address);
}

int arrayc_rt_device_get(Buffer* buffer, int64_t offset, int64_t bytes, uint64_t* word) {
    *word = 0;
    return buffer->get(offset, bytes, word);
}

int arrayc_rt_device_put(Buffer* buffer, int64_t offset, int64_t bytes, uint64_t word) {
    return buffer->put(offset, bytes, &word);
}

int arrayc_rt_device_check() {
    return current->gpu.checkSoFar();
}

int arrayc_rt_device_launch(int64_t kernel, const uint64_t* words) {
    const auto blocks = static_cast<int64_t>(*words++);
    if (blocks <= 0) {
        return ARRAYC_OK;
    }
    Arguments arguments;
    int status = current->gpu.prepare(current->module, kernel, arguments);
    for (const char* kind = current->module.kernels[kernel].parameters; *kind != '\0' && status == ARRAYC_OK;
         ++kind, ++words) {
        if (*kind == 's') {
            arguments.add(*words);
        } else {
            std::byte* address = nullptr;
            status = reinterpret_cast<Buffer*>(*words)->onDevice(*kind == 'w', address);
            arguments.add(address);
        }
    }
    return status != ARRAYC_OK ? status : current->gpu.launch(current->module, kernel, blocks, arguments);
}
