#pragma once

#include "runtime/errors.h"
#include "runtime/public.h"

#include <atomic>
#include <pthread.h>

namespace arrayc::runtime {

struct Driver;

/// What all libraries in a process share, so that a context from one serves the others. A change to its layout, or to
/// that of what it leads to, needs a new version in its name.
struct Process {
    /// That of the first library to need it.
    std::atomic<Message& (*)()> lastError;
    /// By the kind of device. The CPU needs none.
    std::array<std::atomic<const Driver*>, 3> drivers;
    /// Guards `contexts`.
    pthread_mutex_t mutex;
    arrayc_context* contexts;
    /// Gives all merges one order.
    pthread_mutex_t merging;
};

} // namespace arrayc::runtime

extern "C" [[gnu::visibility("default")]] arrayc::runtime::Process arrayc_process_v1;
