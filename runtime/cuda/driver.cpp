// All work is in the primary context of its device, which CUDA's runtime API and so PyTorch, CuPy and JAX use too. So
// their pointers and streams are ours.

#include "runtime/cuda/functions.h"
#include "runtime/gpu/gpu.h"
#include "runtime/gpu/programs.h"
#include "runtime/lock.h"
#include "runtime/objects.h"

#include <algorithm>
#include <cinttypes>

namespace arrayc::runtime::cuda {
namespace {

struct Device {
    /// Guards the rest.
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    int number = 0;
    Handle context = nullptr;
    Program* programs = nullptr;
};

constinit Functions api = {};
constinit int deviceCount = 0;
constinit std::array<Device, mostDevices> devices;
constinit DefaultGpu defaultGpu;

int check(Result result, const char* action) {
    if (result == 0) {
        return ARRAYC_OK;
    }
    const char* text = nullptr;
    api.getErrorString(result, &text);
    return fail(result == outOfMemory ? ARRAYC_ERROR_MEMORY : ARRAYC_ERROR_DEVICE, "CUDA cannot %s: %s (error %d)",
                action, text != nullptr ? text : "unknown error", result);
}

int start(VendorLibrary& library) {
    api.findIn(library);
    if (const int status = library.checkFunctions()) {
        return status;
    }
    if (const int status = check(api.init(0), "start")) {
        return status;
    }
    int status = check(api.deviceGetCount(&deviceCount), "count the GPUs");
    deviceCount = std::min(deviceCount, mostDevices);
    for (int index = 0; index < deviceCount && status == ARRAYC_OK; ++index) {
        status = check(api.deviceGet(&devices[index].number, index), "find a GPU");
    }
    return status;
}

constinit VendorLibrary library("libcuda.so.1", "NVIDIA's CUDA driver", start);

/// Makes the device's context current for one action, and then leaves the thread as it was.
template <typename Action>
Result inContextOf(const Device& device, Action action) {
    if (const Result result = api.contextPush(device.context)) {
        return result;
    }
    const Result result = action();
    Handle popped = nullptr;
    api.contextPop(&popped);
    return result;
}

/// The same with a status, and the last error.
template <typename Action>
int within(const Device& device, const char* purpose, Action action) {
    return check(inContextOf(device, action), purpose);
}

int compile(const Device& device, Program& program) {
    std::array<char, 512> log = {};
    std::array options = {errorLogOption, errorLogBytesOption};
    std::array<void*, 2> values = {log.data(), reinterpret_cast<void*>(log.size() - 1)};
    Handle module = nullptr;
    const int status = within(device, "compile the kernels", [&] {
        return api.moduleLoad(&module, program.module->code, options.size(), options.data(), values.data());
    });
    if (status == ARRAYC_OK) {
        program.handle = module;
        return status;
    }
    const Message reason = lastError();
    return fail(status, "%s\n%s", reason.data(), log.data());
}

int findKernel(Device& device, const arrayc_rt_module& module, int64_t kernel, Handle& function) {
    const Lock lock(device.mutex);
    Program* program = programOf(device.programs, module);
    if (const int status = program == nullptr           ? failForMemory()
                           : program->handle == nullptr ? compile(device, *program)
                                                        : ARRAYC_OK) {
        return status;
    }
    function = program->kernels[kernel];
    const auto lookUp = [&] { return api.moduleGetFunction(&function, program->handle, module.kernels[kernel].name); };
    const int status = function != nullptr ? ARRAYC_OK : within(device, "find a kernel", lookUp);
    program->kernels[kernel] = status == ARRAYC_OK ? function : nullptr;
    return status;
}

class Stream final : public Gpu {
public:
    Stream(Device& device, Handle stream, bool isOwn)
        : Gpu(arrayc_rt_cuda_merges), device(device), stream(stream), isOwn(isOwn) {}

    int allocate(int64_t bytes, std::byte*& array) override {
        const int status = within(device, "allocate", [&] { return api.memoryAllocate(&array, bytes); });
        return status != ARRAYC_ERROR_MEMORY
                   ? status
                   : fail(status, "the GPU has no memory for an array of %" PRId64 " bytes", bytes);
    }

    void release(std::byte* array) override {
        inContextOf(device, [&] { return api.memoryFree(array); });
    }

    // A kernel that met a wrong pointer, such as another GPU's, would leave CUDA unusable for the whole process.
    int checkRange(const std::byte* start, int64_t bytes) override {
        const auto reach = [](const std::byte* address) {
            Address forKernels = nullptr;
            const Result result =
                api.pointerGetAttribute(static_cast<void*>(&forKernels), devicePointerAttribute, address);
            return result == 0 && forKernels != address ? invalidValue : result;
        };
        const Result result = inContextOf(device, [&] {
            const Result first = reach(start);
            return first != 0 ? first : reach(start + bytes - 1);
        });
        return result == invalidValue ? failForRange(start, bytes) : check(result, "find an array");
    }

    // From pinned memory the driver would read later.
    int upload(std::byte* target, const void* source, int64_t bytes) override {
        const int status =
            within(device, "copy to the GPU", [&] { return api.copyToDevice(target, source, bytes, stream); });
        return status != ARRAYC_OK ? status : wait();
    }

    int download(void* target, const std::byte* source, int64_t bytes) override {
        const int status =
            within(device, "copy from the GPU", [&] { return api.copyToHost(target, source, bytes, stream); });
        return status != ARRAYC_OK ? status : wait();
    }

    int copy(std::byte* target, const std::byte* source, int64_t bytes) override {
        return within(device, "copy on the GPU", [&] { return api.copyOnDevice(target, source, bytes, stream); });
    }

    int launch(const arrayc_rt_module& module, int64_t kernel, int64_t blocks, Arguments& arguments) override {
        Handle function = nullptr;
        if (const int status = findKernel(device, module, kernel, function)) {
            return status;
        }
        std::array<void*, mostArguments> pointers;
        for (size_t position = 0; position < arguments.count; ++position) {
            pointers[position] = &arguments.words[position];
        }
        return within(device, "launch a kernel", [&] {
            return api.launchKernel(function, static_cast<unsigned>(blocks), 1, 1, threadsInBlock, 1, 1, 0, stream,
                                    pointers.data(), nullptr);
        });
    }

    void close() override {
        Gpu::close();
        if (isOwn) {
            inContextOf(device, [&] { return api.streamDestroy(stream); });
        }
    }

private:
    int wait() override {
        return within(device, "finish its work", [&] { return api.streamSynchronize(stream); });
    }

    Device& device;
    Handle stream;
    bool isOwn;
};

int countDevices(int& count) {
    const int status = library.load();
    count = status == ARRAYC_OK ? deviceCount : 0;
    return status;
}

int describe(arrayc_device& device) {
    return check(api.deviceGetName(device.name, sizeof device.name, devices[device.index].number), "name a GPU");
}

int retain(Device& device) {
    const Lock lock(device.mutex);
    Handle context = device.context;
    const int status =
        context != nullptr ? ARRAYC_OK : check(api.primaryContextRetain(&context, device.number), "open the GPU");
    if (status == ARRAYC_OK && device.context == nullptr) {
        device.context = context;
    }
    return status;
}

int open(int index, void* const* given, Backend*& backend) {
    if (const int status = library.load()) {
        return status;
    }
    if (index < 0 || index >= deviceCount) {
        return fail(ARRAYC_ERROR_DEVICE, "there is no CUDA device %d: the driver has found %d", index, deviceCount);
    }
    Device& device = devices[index];
    Handle stream = given != nullptr ? *given : nullptr;
    int status = retain(device);
    if (status == ARRAYC_OK && given == nullptr) {
        status = within(device, "create a stream", [&] { return api.streamCreate(&stream, nonBlockingStream); });
    }
    if (status != ARRAYC_OK) {
        return status;
    }
    backend = create<Stream>(device, stream, given == nullptr);
    if (backend == nullptr) {
        Stream(device, stream, given == nullptr).close();
        return failForMemory();
    }
    return ARRAYC_OK;
}

void shutDown() {
    if (deviceCount == 0 || library.load() != ARRAYC_OK) {
        return;
    }
    defaultGpu.close();
    for (Device& device : devices) {
        while (Program* program = pop(device.programs)) {
            if (program->handle != nullptr) {
                inContextOf(device, [&] { return api.moduleUnload(program->handle); });
            }
            free(static_cast<void*>(program->kernels));
            free(program);
        }
        if (std::exchange(device.context, nullptr) != nullptr) {
            api.primaryContextRelease(device.number);
        }
    }
}

constexpr GpuDriver driver = {{ARRAYC_DEVICE_CUDA, countDevices, describe, open, shutDown}, &defaultGpu};

/// Before the constructors of the program, which may call an export.
[[gnu::constructor(101)]] void announce() {
    registerDriver(driver);
}

} // namespace
} // namespace arrayc::runtime::cuda

constinit const arrayc_rt_runner arrayc_rt_cuda = {ARRAYC_DEVICE_CUDA, arrayc::runtime::runInContext};
