#pragma once

#include <array>

namespace arrayc::runtime {

/// Ends in a zero. Longer text is cut short, so that reporting an error needs no memory.
using Message = std::array<char, 1024>;

/// The calling thread's.
Message& lastError();

} // namespace arrayc::runtime
