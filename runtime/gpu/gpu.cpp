#include "runtime/gpu/gpu.h"

#include "runtime/lock.h"
#include "runtime/objects.h"
#include "runtime/process.h"

#include <algorithm>
#include <bit>

namespace arrayc::runtime {
namespace {

/// Allocating takes a driver longer than most kernels run, so scratch memory is kept, up to this much.
constexpr int64_t mostIdleBytes = int64_t{1} << 31;
constexpr int64_t leastScratchBytes = 256;
/// So that a long loop of the host ends soon after a failure. A wait costs about as much as a few launches.
constexpr uint32_t launchesBetweenChecks = 256;
/// Enough to fill any GPU.
constexpr int64_t mostMergingBlocks = 4096;

struct Report {
    uint64_t launch = 0;
    const arrayc_rt_failure* failure = nullptr;
    std::array<int64_t, 2> numbers = {};
};

/// Eight sizes in each octave, so that arrays which grow find their memory again.
int64_t roundedUp(int64_t bytes) {
    const int64_t step = std::max(static_cast<int64_t>(std::bit_floor<uint64_t>(bytes)) / 8, leastScratchBytes);
    return bytes > INT64_MAX - step ? bytes : (std::max<int64_t>(bytes, 1) + step - 1) / step * step;
}

} // namespace

int Gpu::createReport() {
    const Report empty;
    std::byte* created = nullptr;
    if (const int status = allocate(sizeof empty, created)) {
        return status;
    }
    if (const int status = upload(created, &empty, sizeof empty)) {
        release(created);
        return status;
    }
    report = created;
    return ARRAYC_OK;
}

int Gpu::prepare(const arrayc_rt_module& module, int64_t kernel, Arguments& arguments) {
    if (const int status = report == nullptr ? createReport() : ARRAYC_OK) {
        return status;
    }
    if (const int status = launches % launchesBetweenChecks == 0 ? checkSoFar() : ARRAYC_OK) {
        return status;
    }
    mayHaveFailed = mayHaveFailed || module.kernels[kernel].mayFail != 0;
    launches = launches == UINT32_MAX ? 1 : launches + 1;
    arguments.add(report);
    arguments.add(launches);
    arguments.add(reinterpret_cast<uint64_t>(module.failures));
    return ARRAYC_OK;
}

int Gpu::finish() {
    if (!std::exchange(mayHaveFailed, false)) {
        return wait();
    }
    Report found;
    if (const int status = download(&found, report, sizeof found); status != ARRAYC_OK || found.launch == 0) {
        return status;
    }
    const Report empty;
    const int status = upload(report, &empty, sizeof empty);
    return status != ARRAYC_OK ? status
                               : arrayc_rt_fail(static_cast<int>(found.failure->status), found.failure->message,
                                                found.numbers[0], found.numbers[1]);
}

int Gpu::checkSoFar() {
    return mayHaveFailed ? finish() : ARRAYC_OK;
}

int Gpu::combine(int operation, int type, std::byte* target, const std::byte* source, int64_t count) {
    const int64_t blocks = std::min((count + threadsInBlock - 1) / threadsInBlock, mostMergingBlocks);
    Arguments arguments;
    if (const int status = prepare(merges, type, arguments)) {
        return status;
    }
    for (const int64_t scalar : {int64_t{operation}, count, blocks * threadsInBlock}) {
        arguments.add(scalar);
    }
    arguments.add(target);
    arguments.add(source);
    return launch(merges, type, blocks, arguments);
}

int Gpu::takeScratch(int64_t bytes, std::byte*& array) {
    bytes = roundedUp(bytes);
    Scratch* scratch = take(idle, [&](const Scratch& each) { return each.bytes == bytes; });
    if (scratch != nullptr) {
        idleBytes -= bytes;
    } else {
        if (scratch = create<Scratch>(nullptr, bytes); scratch == nullptr) {
            return failForMemory();
        }
        int status = allocate(bytes, scratch->array);
        if (status == ARRAYC_ERROR_MEMORY && idle != nullptr) {
            releaseIdleScratch();
            status = allocate(bytes, scratch->array);
        }
        if (status != ARRAYC_OK) {
            free(scratch);
            return status;
        }
    }
    push(busy, scratch);
    array = scratch->array;
    return ARRAYC_OK;
}

void Gpu::giveBack(std::byte* array) {
    Scratch* scratch = take(busy, [&](const Scratch& each) { return each.array == array; });
    push(idle, scratch);
    idleBytes += scratch->bytes;
    if (idleBytes > mostIdleBytes) {
        releaseIdleScratch();
    }
}

void Gpu::releaseIdleScratch() {
    // A driver keeps its error, so the next call meets it again.
    const Message earlier = lastError();
    wait();
    lastError() = earlier;
    while (Scratch* scratch = pop(idle)) {
        release(scratch->array);
        free(scratch);
    }
    idleBytes = 0;
}

void Gpu::close() {
    releaseIdleScratch();
    if (report != nullptr) {
        release(report);
    }
}

void DefaultGpu::close() {
    const Lock lock(mutex);
    if (backend != nullptr) {
        backend->close();
        free(std::exchange(backend, nullptr));
    }
}

void registerDriver(const GpuDriver& driver) {
    keepLoaded();
    const Driver* none = nullptr;
    process().drivers[driver.kind].compare_exchange_strong(none, &driver);
}

} // namespace arrayc::runtime

// The C++ library would have it.
extern "C" [[gnu::weak]] void __cxa_pure_virtual() {
    abort();
}
