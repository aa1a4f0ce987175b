#pragma once

// What a context needs of its device. Each function that gives an `int` gives a status, and sets the last error. The
// others leave that alone, since they also clean up after a failure.

#include "runtime/public.h"

#include <cstddef>

namespace arrayc::runtime {

/// The side of a context that is on its device. Its work is done in order. One thread uses it at a time, but any may
/// call `allocate`. This class is the CPU's, and those of GPUs override it.
class Backend {
public:
    virtual int allocate(int64_t bytes, std::byte*& array);
    /// No queued work may use the array.
    virtual void release(std::byte* array);
    /// Fails unless the device can reach these bytes.
    virtual int checkRange(const std::byte* start, int64_t bytes);
    /// These two return when the host's memory has been read or written.
    virtual int upload(std::byte* target, const void* source, int64_t bytes);
    virtual int download(void* target, const std::byte* source, int64_t bytes);
    /// Both arrays are on the device, and they do not overlap.
    virtual int copy(std::byte* target, const std::byte* source, int64_t bytes);
    virtual int combine(int operation, int type, std::byte* target, const std::byte* source, int64_t count);
    /// Waits for the work so far, and reports a check that has failed in it.
    virtual int finish();
    /// The same, but it waits only if that work has checks. Kernels need not ask, as they look for themselves.
    virtual int checkSoFar();
    /// Gives back all that it holds, but for its own memory.
    virtual void close();

    /// Waits, and gives the first error, if the host has come to `status` since it queued the work. A check that failed
    /// in that work came before. But a driver's error may only echo the host's, since drivers keep them.
    int finishAfter(int status);
};

/// A kind of GPU. The functions load the vendor's library when they first need it.
struct Driver {
    int kind;
    int (*countDevices)(int& count);
    int (*describe)(arrayc_device& device);
    /// With a `stream`, the backend works in the one that it points to.
    int (*open)(int index, void* const* stream, Backend*& backend);
    /// No backend is open any more.
    void (*shutDown)();
};

} // namespace arrayc::runtime
