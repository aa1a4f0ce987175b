#pragma once

#include "runtime/gpu/gpu.h"
#include "runtime/gpu/programs.h"
#include "runtime/opencl/functions.h"

namespace arrayc::runtime::opencl {

/// OpenCL 1.2 has no pointers to a device's memory. So each buffer gets addresses of the host that nothing may touch,
/// and can be offset, compared and checked for overlap like any array.
struct Place {
    Handle buffer = nullptr;
    size_t offset = 0;
};

/// What all contexts on one device share. Any thread may use it.
class Device {
public:
    Handle id = nullptr;

    int createQueue(Handle& queue);
    int allocate(int64_t bytes, std::byte*& array);
    void release(std::byte* array);
    /// It has no buffer unless one holds all these bytes.
    Place locate(const std::byte* start, int64_t bytes);
    int launch(Handle queue, const arrayc_rt_module& module, int64_t kernel, int64_t blocks,
               const Arguments& arguments);
    /// No queue or array is left.
    void close();

private:
    struct Range {
        std::byte* start;
        int64_t bytes;
        Handle buffer;
        Range* next = nullptr;
    };

    int compile(Program& program);
    int findKernel(const arrayc_rt_module& module, int64_t kernel, Handle& found);
    int setArguments(Handle kernel, const Arguments& arguments);

    Handle context = nullptr;
    /// Guards the context and the programs. The arguments of a kernel are part of it, so a launch holds this too.
    pthread_mutex_t programsMutex = PTHREAD_MUTEX_INITIALIZER;
    Program* programs = nullptr;
    pthread_mutex_t rangesMutex = PTHREAD_MUTEX_INITIALIZER;
    Range* ranges = nullptr;
};

} // namespace arrayc::runtime::opencl
