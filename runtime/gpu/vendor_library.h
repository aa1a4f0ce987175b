#pragma once

#include "runtime/errors.h"
#include "runtime/public.h"

#include <atomic>
#include <dlfcn.h>
#include <pthread.h>
#include <sys/types.h>

namespace arrayc::runtime {

/// A driver's shared library, which is loaded when it is first needed, and stays.
class VendorLibrary {
public:
    /// `start` finds the functions and the devices, and gives a status.
    constexpr VendorLibrary(const char* file, const char* description, int (*start)(VendorLibrary&))
        : file(file), description(description), start(start) {}

    /// Fails in a child of fork, where no driver works. After any other failure the next call tries again.
    int load();

    /// If the process has a function of this name, as under a preloaded tool such as Oclgrind, all are taken from
    /// there.
    void preferPreloaded(const char* name) { handle = dlsym(RTLD_DEFAULT, name) != nullptr ? RTLD_DEFAULT : handle; }
    /// A function that is missing makes `checkFunctions` fail.
    template <typename Pointer>
    void find(Pointer& function, const char* name) {
        function = reinterpret_cast<Pointer>(dlsym(handle, name));
        missing = function == nullptr ? name : missing;
    }
    [[nodiscard]] int checkFunctions() const;

private:
    const char* file;
    const char* description;
    int (*start)(VendorLibrary&);
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    void* handle = nullptr;
    const char* missing = nullptr;
    bool hasStarted = false;
    /// The process in which the driver has started or is starting, or 0.
    std::atomic<pid_t> starter = 0;
};

} // namespace arrayc::runtime
