#pragma once

// The part of the CUDA driver API that the runtime uses, so that building needs no toolkit.

#include "runtime/gpu/vendor_library.h"

#include <cstddef>

namespace arrayc::runtime::cuda {

using Result = int;
/// A `CUcontext`, `CUstream`, `CUmodule` or `CUfunction`.
using Handle = void*;
/// A `CUdeviceptr` is an integer of the same size, and is passed alike.
using Address = std::byte*;

constexpr Result invalidValue = 1;
constexpr Result outOfMemory = 2;
constexpr unsigned nonBlockingStream = 1;
constexpr int errorLogOption = 5;
constexpr int errorLogBytesOption = 6;
constexpr int devicePointerAttribute = 3;

struct Functions {
    Result (*init)(unsigned flags);
    Result (*getErrorString)(Result result, const char** text);
    Result (*deviceGetCount)(int* count);
    Result (*deviceGet)(int* device, int index);
    Result (*deviceGetName)(char* name, int room, int device);
    Result (*primaryContextRetain)(Handle* context, int device);
    Result (*primaryContextRelease)(int device);
    Result (*contextPush)(Handle context);
    Result (*contextPop)(Handle* context);
    Result (*streamCreate)(Handle* stream, unsigned flags);
    Result (*streamSynchronize)(Handle stream);
    Result (*streamDestroy)(Handle stream);
    Result (*memoryAllocate)(Address* array, size_t bytes);
    Result (*memoryFree)(Address array);
    Result (*pointerGetAttribute)(void* value, int attribute, const std::byte* address);
    Result (*copyToDevice)(Address target, const void* source, size_t bytes, Handle stream);
    Result (*copyToHost)(void* target, const std::byte* source, size_t bytes, Handle stream);
    Result (*copyOnDevice)(Address target, const std::byte* source, size_t bytes, Handle stream);
    Result (*moduleLoad)(Handle* module, const void* text, unsigned optionCount, int* options, void** values);
    Result (*moduleGetFunction)(Handle* function, Handle module, const char* name);
    Result (*moduleUnload)(Handle module);
    Result (*launchKernel)(Handle function, unsigned blocksX, unsigned blocksY, unsigned blocksZ, unsigned threadsX,
                           unsigned threadsY, unsigned threadsZ, unsigned sharedBytes, Handle stream, void** arguments,
                           void** extra);

    void findIn(VendorLibrary& library) {
        library.find(init, "cuInit");
        library.find(getErrorString, "cuGetErrorString");
        library.find(deviceGetCount, "cuDeviceGetCount");
        library.find(deviceGet, "cuDeviceGet");
        library.find(deviceGetName, "cuDeviceGetName");
        library.find(primaryContextRetain, "cuDevicePrimaryCtxRetain");
        library.find(primaryContextRelease, "cuDevicePrimaryCtxRelease_v2");
        library.find(contextPush, "cuCtxPushCurrent_v2");
        library.find(contextPop, "cuCtxPopCurrent_v2");
        library.find(streamCreate, "cuStreamCreate");
        library.find(streamSynchronize, "cuStreamSynchronize");
        library.find(streamDestroy, "cuStreamDestroy_v2");
        library.find(memoryAllocate, "cuMemAlloc_v2");
        library.find(memoryFree, "cuMemFree_v2");
        library.find(pointerGetAttribute, "cuPointerGetAttribute");
        library.find(copyToDevice, "cuMemcpyHtoDAsync_v2");
        library.find(copyToHost, "cuMemcpyDtoHAsync_v2");
        library.find(copyOnDevice, "cuMemcpyDtoDAsync_v2");
        library.find(moduleLoad, "cuModuleLoadDataEx");
        library.find(moduleGetFunction, "cuModuleGetFunction");
        library.find(moduleUnload, "cuModuleUnload");
        library.find(launchKernel, "cuLaunchKernel");
    }
};

} // namespace arrayc::runtime::cuda
