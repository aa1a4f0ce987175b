#include "runtime/context.h"

#include "runtime/lock.h"
#include "runtime/objects.h"
#include "runtime/process.h"

#include <cstring>
#include <unistd.h>

using namespace arrayc::runtime;

int arrayc::runtime::checkContext(const arrayc_context* context) {
    keepLoaded();
    if (context == nullptr) {
        return fail(ARRAYC_ERROR_ARGUMENT, "the context is null");
    }
    return context->process == getpid() ? ARRAYC_OK
                                        : fail(ARRAYC_ERROR_DEVICE, "a context cannot be used in a child of fork");
}

int arrayc_context::start() {
    process = getpid();
    const auto main = [](void* context) -> void* {
        pthread_setname_np(pthread_self(), "arrayc-context");
        static_cast<arrayc_context*>(context)->serve();
        return nullptr;
    };
    const int error = runsAtOnce ? 0 : startThread(thread, main, this);
    return error == 0 ? ARRAYC_OK
                      : fail(ARRAYC_ERROR_MEMORY, "cannot start the thread of a context: %s", strerror(error));
}

void arrayc_context::serve() {
    while (true) {
        Task* task = nullptr;
        {
            Lock lock(mutex);
            lock.waitUntil(changed, [&] { return first != nullptr || isStopping; });
            task = pop(first);
        }
        if (task == nullptr) {
            return;
        }
        task->floatingPointMode.apply();
        run(*task);
    }
}

void arrayc_context::run(Task& task) {
    const Lock lock(running);
    keep(task.run(task, *this, firstStatus));
}

void arrayc_context::keep(int status) {
    if (firstStatus == ARRAYC_OK && status != ARRAYC_OK) {
        firstStatus = status;
        firstError = lastError();
    }
}

void arrayc_context::submit(Task& task) {
    if (runsAtOnce) {
        return run(task);
    }
    const Lock lock(mutex);
    task.next = nullptr;
    (first == nullptr ? first : last->next) = &task;
    last = &task;
    pthread_cond_broadcast(&changed);
}

int arrayc_context::runAndWait(int (*work)(void*, int), void* argument) {
    struct Waited : Task {
        int (*work)(void*, int);
        void* argument;
        int status = ARRAYC_OK;
        Message* error = &lastError();
        bool isDone = false;
    };
    const auto run = [](Task& task, arrayc_context& context, int status) -> int {
        auto& waited = static_cast<Waited&>(task);
        waited.status = waited.work(waited.argument, status);
        if (waited.status != ARRAYC_OK) {
            *waited.error = lastError();
        }
        const Lock lock(context.mutex);
        waited.isDone = true;
        pthread_cond_broadcast(&context.changed);
        return ARRAYC_OK;
    };
    Waited waited = {{run}, work, argument};
    submit(waited);
    Lock(mutex).waitUntil(changed, [&] { return waited.isDone; });
    return waited.status;
}

// The first error is chosen anew, since one on the device may have come before the host's.
int arrayc_context::settle(int status) {
    if (status != ARRAYC_OK) {
        lastError() = firstError;
    }
    firstStatus = ARRAYC_OK;
    keep(backend->finishAfter(status));
    return firstStatus;
}

int arrayc_context::await() {
    return runAndWait([&](int status) {
        status = settle(status);
        firstStatus = ARRAYC_OK;
        return status;
    });
}

void arrayc_context::stop() {
    if (!runsAtOnce) {
        {
            const Lock lock(mutex);
            isStopping = true;
            pthread_cond_broadcast(&changed);
        }
        pthread_join(thread, nullptr);
    }
    while (Allocation* allocation = pop(allocations)) {
        backend->release(allocation->array);
        free(allocation);
    }
    backend->close();
    free(backend);
}
