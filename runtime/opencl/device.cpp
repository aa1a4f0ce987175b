#include "runtime/opencl/device.h"

#include "runtime/lock.h"
#include "runtime/objects.h"

#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <sys/mman.h>

namespace arrayc::runtime::opencl {

namespace {

using Options = std::array<char, 128>;

// PoCL 3.1 gives wrong results for some kernels with barriers when it optimises them.
Options optionsFor(Handle device) {
    uint64_t floats = 0;
    api.getDeviceInfo(device, deviceSingleFloatConfiguration, sizeof floats, &floats, nullptr);
    std::array<char, 256> version = {};
    api.getDeviceInfo(device, deviceVersion, version.size() - 1, version.data(), nullptr);
    Options options;
    snprintf(options.data(), options.size(), "-w -cl-std=CL1.2%s%s",
             (floats & correctlyRoundedDivision) != 0 ? " -cl-fp32-correctly-rounded-divide-sqrt" : "",
             strcasestr(version.data(), "pocl") != nullptr ? " -cl-opt-disable" : "");
    return options;
}

} // namespace

int Device::createQueue(Handle& queue) {
    const Lock lock(programsMutex);
    Result result = 0;
    if (context == nullptr) {
        context = api.createContext(nullptr, 1, &id, nullptr, nullptr, &result);
    }
    queue = result == 0 ? api.createQueue(context, id, 0, &result) : nullptr;
    return check(result, "open the device");
}

int Device::allocate(int64_t bytes, std::byte*& array) {
    // A kernel updates a small element through the word around it.
    const size_t words = (static_cast<size_t>(bytes) + 3) / 4;
    Result result = 0;
    Handle buffer = api.createBuffer(context, readAndWrite, 4 * words, nullptr, &result);
    if (const int status = check(result, "allocate")) {
        return status != ARRAYC_ERROR_MEMORY
                   ? status
                   : fail(status, "the device has no memory for an array of %" PRId64 " bytes", bytes);
    }
    void* start = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    Range* range = start == MAP_FAILED ? nullptr : create<Range>(static_cast<std::byte*>(start), bytes, buffer);
    if (range == nullptr) {
        if (start != MAP_FAILED) {
            munmap(start, bytes);
        }
        api.releaseBuffer(buffer);
        return failForMemory();
    }
    const Lock lock(rangesMutex);
    push(ranges, range);
    array = range->start;
    return ARRAYC_OK;
}

void Device::release(std::byte* array) {
    const Lock lock(rangesMutex);
    Range* range = take(ranges, [&](const Range& each) { return each.start == array; });
    api.releaseBuffer(range->buffer);
    munmap(range->start, range->bytes);
    free(range);
}

Place Device::locate(const std::byte* start, int64_t bytes) {
    const Lock lock(rangesMutex);
    const Range* range = find(ranges, [&](const Range& each) {
        return start >= each.start && start < each.start + each.bytes && bytes <= each.start + each.bytes - start;
    });
    return range == nullptr ? Place{} : Place{range->buffer, static_cast<size_t>(start - range->start)};
}

int Device::compile(Program& program) {
    const Options options = optionsFor(id);
    Result result = 0;
    Handle handle = api.createProgram(context, 1, &program.module->code, nullptr, &result);
    if (const int status = check(result, "read the kernels")) {
        return status;
    }
    if (result = api.buildProgram(handle, 1, &id, options.data(), nullptr, nullptr); result == 0) {
        program.handle = handle;
        return ARRAYC_OK;
    }
    size_t bytes = 0;
    api.getBuildInfo(handle, id, programBuildLog, 0, nullptr, &bytes);
    auto* log = static_cast<char*>(calloc(bytes + 1, 1));
    api.getBuildInfo(handle, id, programBuildLog, bytes, log, nullptr);
    fail(ARRAYC_ERROR_DEVICE, "OpenCL cannot compile the kernels (error %d)\n%s", result, log != nullptr ? log : "");
    free(log);
    api.releaseProgram(handle);
    return ARRAYC_ERROR_DEVICE;
}

int Device::findKernel(const arrayc_rt_module& module, int64_t kernel, Handle& found) {
    Program* program = programOf(programs, module);
    if (const int status = program == nullptr           ? failForMemory()
                           : program->handle == nullptr ? compile(*program)
                                                        : ARRAYC_OK) {
        return status;
    }
    Result result = 0;
    if (program->kernels[kernel] == nullptr) {
        program->kernels[kernel] = api.createKernel(program->handle, module.kernels[kernel].name, &result);
    }
    found = program->kernels[kernel];
    if (result == invalidKernelName) {
        return fail(ARRAYC_ERROR_DEVICE,
                    "this device has no kernel %s, which may need f64 (cl_khr_fp64) or 64-bit atomics "
                    "(cl_khr_int64_base_atomics)",
                    module.kernels[kernel].name);
    }
    return check(result, "find a kernel");
}

int Device::setArguments(Handle kernel, const Arguments& arguments) {
    Result result = 0;
    uint32_t next = 0;
    for (size_t position = 0; position < arguments.count && result == 0; ++position) {
        uint64_t word = arguments.words[position];
        if (arguments.isArray[position]) {
            const Place place = locate(reinterpret_cast<const std::byte*>(word), 0);
            result = api.setArgument(kernel, next++, sizeof place.buffer, static_cast<const void*>(&place.buffer));
            word = place.offset;
        }
        result = result != 0 ? result : api.setArgument(kernel, next++, sizeof word, &word);
    }
    return check(result, "pass the arguments of a kernel");
}

int Device::launch(Handle queue, const arrayc_rt_module& module, int64_t kernel, int64_t blocks,
                   const Arguments& arguments) {
    const Lock lock(programsMutex);
    Handle found = nullptr;
    if (const int status = findKernel(module, kernel, found)) {
        return status;
    }
    if (const int status = setArguments(found, arguments)) {
        return status;
    }
    const size_t inBlock = threadsInBlock;
    const size_t threads = blocks * inBlock;
    const int status = check(api.enqueueKernel(queue, found, 1, nullptr, &threads, &inBlock, 0, nullptr, nullptr),
                             "launch a kernel with 256 threads in a group");
    return status != ARRAYC_OK ? status : check(api.flush(queue), "start a kernel");
}

void Device::close() {
    while (Program* program = pop(programs)) {
        for (int64_t kernel = 0; kernel < program->module->kernelCount; ++kernel) {
            if (program->kernels[kernel] != nullptr) {
                api.releaseKernel(program->kernels[kernel]);
            }
        }
        if (program->handle != nullptr) {
            api.releaseProgram(program->handle);
        }
        free(static_cast<void*>(program->kernels));
        free(program);
    }
    if (context != nullptr) {
        api.releaseContext(std::exchange(context, nullptr));
    }
}

} // namespace arrayc::runtime::opencl
