#pragma once

#include "runtime/backend.h"
#include "runtime/errors.h"
#include "runtime/floating_point_mode.h"
#include "runtime/pool.h"

#include <pthread.h>
#include <sys/types.h>

namespace arrayc::runtime {

/// An entry of a context's queue.
struct Task {
    /// It gets the context's status so far, and must do no work unless that is 0. It gives its own status, and frees
    /// the task if that is needed.
    int (*run)(Task& task, arrayc_context& context, int status);
    Task* next = nullptr;
    /// That of the thread that made it.
    FloatingPointMode floatingPointMode = {};
};

/// What `arrayc_allocate` gave.
struct Allocation {
    /// Frees the array.
    Task release;
    std::byte* array = nullptr;
    Allocation* next = nullptr;
};

/// Fails if the context is null, or belongs to the parent of this process. It also keeps this library loaded, since
/// the context may run its code later.
int checkContext(const arrayc_context* context);

} // namespace arrayc::runtime

/// Its tasks run on a thread of its own, so the host's part of a call does not hold up the caller either.
struct arrayc_context {
    int kind;
    int index;
    arrayc::runtime::Backend* backend;
    /// Then each task runs on the caller's thread, so that its work is in the caller's stream at once.
    bool runsAtOnce = false;
    arrayc::runtime::WorkerGroup workers;
    pid_t process = 0;
    arrayc_context* next = nullptr;

    /// Fails if there can be no thread.
    int start();
    void submit(arrayc::runtime::Task& task);
    /// Runs `work`, which takes the status so far, after all that is queued, and waits for it. Gives its status, which
    /// the context does not keep.
    template <typename Work>
    int runAndWait(Work work) {
        return runAndWait([](void* given, int status) -> int { return (*static_cast<Work*>(given))(status); }, &work);
    }
    /// For a task: waits for the device, and gives the context's first error as the last error.
    int settle(int status);
    int await();
    /// After `await`: ends the thread, and frees all but the context's own memory.
    void stop();

    /// Guards what follows.
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
    arrayc::runtime::Allocation* allocations = nullptr;
    arrayc::runtime::Task* first = nullptr;
    arrayc::runtime::Task* last = nullptr;
    bool isStopping = false;

    /// Held by whoever runs a task, and guards what follows.
    pthread_mutex_t running = PTHREAD_MUTEX_INITIALIZER;
    int firstStatus = 0;
    arrayc::runtime::Message firstError{};

    pthread_t thread{};

private:
    int runAndWait(int (*work)(void*, int), void* argument);
    void run(arrayc::runtime::Task& task);
    void keep(int status);
    void serve();
};
