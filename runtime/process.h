#pragma once

// Each library holds a copy of the runtime. The first to be loaded is the *owner*: the others use its pool, its scratch
// memory and its last error, so it is never unloaded.

#include "runtime/abi.h"
#include "runtime/errors.h"
#include "runtime/pool.h"

#include <atomic>
#include <pthread.h>

// For `thread_local`. It is the dynamic linker's, which is always there; a weak reference keeps that off the list of
// what a library needs.
asm(".weak __tls_get_addr");

namespace arrayc::runtime {

struct Driver;

/// The functions that keep state in their own copy of the runtime. Only those of the owner are called.
namespace own {
Message& lastError();
/// `arrayc_rt_parallel_for`, for more than one unit.
int runUnits(arrayc_rt_task task, void* context, int64_t count);
/// Gives the jobs of the calling thread to a group, and returns the one that had them.
WorkerGroup useWorkers(WorkerGroup group);
/// `arrayc_rt_allocate`, `arrayc_rt_free` and `arrayc_rt_free_all`.
void* allocate(void** frame, int64_t bytes);
void release(void** frame, void* block);
void releaseAll(void** frame);
/// For a child of `fork`.
void forgetWorkers();
} // namespace own

/// What all libraries in a process share. A change to its layout, or to that of what it leads to, needs a new
/// `NoteType`.
struct Process {
    decltype(&own::lastError) lastError = own::lastError;
    decltype(&own::runUnits) runUnits = own::runUnits;
    decltype(&own::useWorkers) useWorkers = own::useWorkers;
    decltype(&own::allocate) allocate = own::allocate;
    decltype(&own::release) release = own::release;
    decltype(&own::releaseAll) releaseAll = own::releaseAll;
    /// 0 stands for the default, which is worked out when it is next needed.
    std::atomic<int> threads = 0;
    /// By the kind of device. The CPU needs none.
    std::array<std::atomic<const Driver*>, 3> drivers = {};
    /// Guards `contexts`.
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    arrayc_context* contexts = nullptr;
    /// Gives all merges one order.
    pthread_mutex_t merging = PTHREAD_MUTEX_INITIALIZER;
};

/// Null until this library has joined the others.
extern "C" [[gnu::visibility("hidden")]] std::atomic<Process*> arrayc_rt_process;

Process& joinProcess();

/// A library joins when it is loaded, but a constructor of the program may come first.
inline Process& process() {
    Process* joined = arrayc_rt_process.load(std::memory_order_acquire);
    return joined != nullptr ? *joined : joinProcess();
}

/// Makes `dlclose` leave this library mapped. For code that leaves pointers to itself in the process.
void keepLoaded();

} // namespace arrayc::runtime
