#pragma once

#include <cstdint>

namespace arrayc {

/// Where the parallel loops of a library run. The numbers are those of the C interface.
enum class Device : uint8_t { Cpu, Cuda, OpenCl };

} // namespace arrayc
