#pragma once

#include <pthread.h>

namespace arrayc::runtime {

/// A thread, and the workers of the pool that help it: those after the first `offset`.
struct WorkerGroup {
    int offset = 0;
    /// With the thread itself. 0 stands for the usual count.
    int threads = 0;

    /// The offset of the next group.
    [[nodiscard]] int end() const { return offset + threads - 1; }
};

/// With as much stack as a main thread, and without the signals that are sent to the process. Gives an `errno`.
int startThread(pthread_t& thread, void* (*main)(void*), void* argument);

} // namespace arrayc::runtime
