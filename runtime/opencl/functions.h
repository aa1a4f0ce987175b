#pragma once

// The part of OpenCL 1.2 that the runtime uses, so that building needs no headers.

#include "runtime/gpu/vendor_library.h"

#include <cstddef>

namespace arrayc::runtime::opencl {

using Result = int32_t;
/// A platform, device, context, queue, buffer, program or kernel.
using Handle = void*;

constexpr Result allocationFailure = -4;
constexpr Result outOfHostMemory = -6;
constexpr Result invalidKernelName = -46;
constexpr Result invalidBufferSize = -61;
constexpr uint64_t gpuType = 1 << 2;
constexpr uint64_t allTypes = 0xFFFFFFFF;
constexpr uint32_t deviceType = 0x1000;
constexpr uint32_t deviceSingleFloatConfiguration = 0x101B;
constexpr uint32_t deviceName = 0x102B;
constexpr uint32_t deviceVersion = 0x102F;
constexpr uint64_t correctlyRoundedDivision = 1 << 7;
constexpr uint32_t programBuildLog = 0x1183;
constexpr uint64_t readAndWrite = 1;
constexpr uint32_t blocking = 1;

struct Functions {
    Result (*getPlatforms)(uint32_t room, Handle* platforms, uint32_t* count);
    Result (*getDevices)(Handle platform, uint64_t type, uint32_t room, Handle* devices, uint32_t* count);
    Result (*getDeviceInfo)(Handle device, uint32_t what, size_t room, void* value, size_t* bytes);
    Handle (*createContext)(const intptr_t* properties, uint32_t count, const Handle* devices, void* notify, void* data,
                            Result* result);
    Result (*releaseContext)(Handle context);
    Handle (*createQueue)(Handle context, Handle device, uint64_t properties, Result* result);
    Result (*releaseQueue)(Handle queue);
    Result (*finish)(Handle queue);
    Result (*flush)(Handle queue);
    Handle (*createBuffer)(Handle context, uint64_t flags, size_t bytes, void* host, Result* result);
    Result (*releaseBuffer)(Handle buffer);
    Result (*writeBuffer)(Handle queue, Handle buffer, uint32_t blocks, size_t offset, size_t bytes, const void* source,
                          uint32_t waitCount, const Handle* waits, Handle* event);
    Result (*readBuffer)(Handle queue, Handle buffer, uint32_t blocks, size_t offset, size_t bytes, void* target,
                         uint32_t waitCount, const Handle* waits, Handle* event);
    Result (*copyBuffer)(Handle queue, Handle source, Handle target, size_t sourceOffset, size_t targetOffset,
                         size_t bytes, uint32_t waitCount, const Handle* waits, Handle* event);
    Handle (*createProgram)(Handle context, uint32_t count, const char* const* texts, const size_t* lengths,
                            Result* result);
    Result (*buildProgram)(Handle program, uint32_t count, const Handle* devices, const char* options, void* notify,
                           void* data);
    Result (*getBuildInfo)(Handle program, Handle device, uint32_t what, size_t room, void* value, size_t* bytes);
    Result (*releaseProgram)(Handle program);
    Handle (*createKernel)(Handle program, const char* name, Result* result);
    Result (*releaseKernel)(Handle kernel);
    Result (*setArgument)(Handle kernel, uint32_t position, size_t bytes, const void* value);
    Result (*enqueueKernel)(Handle queue, Handle kernel, uint32_t rank, const size_t* offsets, const size_t* threads,
                            const size_t* threadsInBlock, uint32_t waitCount, const Handle* waits, Handle* event);

    void findIn(VendorLibrary& library) {
        library.preferPreloaded("clGetPlatformIDs");
        library.find(getPlatforms, "clGetPlatformIDs");
        library.find(getDevices, "clGetDeviceIDs");
        library.find(getDeviceInfo, "clGetDeviceInfo");
        library.find(createContext, "clCreateContext");
        library.find(releaseContext, "clReleaseContext");
        library.find(createQueue, "clCreateCommandQueue");
        library.find(releaseQueue, "clReleaseCommandQueue");
        library.find(finish, "clFinish");
        library.find(flush, "clFlush");
        library.find(createBuffer, "clCreateBuffer");
        library.find(releaseBuffer, "clReleaseMemObject");
        library.find(writeBuffer, "clEnqueueWriteBuffer");
        library.find(readBuffer, "clEnqueueReadBuffer");
        library.find(copyBuffer, "clEnqueueCopyBuffer");
        library.find(createProgram, "clCreateProgramWithSource");
        library.find(buildProgram, "clBuildProgram");
        library.find(getBuildInfo, "clGetProgramBuildInfo");
        library.find(releaseProgram, "clReleaseProgram");
        library.find(createKernel, "clCreateKernel");
        library.find(releaseKernel, "clReleaseKernel");
        library.find(setArgument, "clSetKernelArg");
        library.find(enqueueKernel, "clEnqueueNDRangeKernel");
    }
};

extern Functions api;

/// Gives a status. `action` ends the sentence "OpenCL cannot".
int check(Result result, const char* action);

} // namespace arrayc::runtime::opencl
