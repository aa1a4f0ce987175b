#pragma once

#include "runtime/abi.h"

#include <cstdlib>

namespace arrayc::runtime {

/// A module that a driver has compiled for one device.
struct Program {
    const arrayc_rt_module* module;
    void* handle = nullptr;
    /// The driver's handle of each kernel, or null until it is first launched.
    void** kernels = static_cast<void**>(calloc(module->kernelCount, sizeof(void*)));
    Program* next = nullptr;
};

/// The program of the module in the list. A new one has no handle yet. Null if there is no memory.
Program* programOf(Program*& list, const arrayc_rt_module& module);

} // namespace arrayc::runtime
