#pragma once

// Pages for large scratch blocks. Touching a fresh page costs more than most kernels do with it, so mappings that are
// given back are kept for the next call.

#include <cstddef>

namespace arrayc::runtime {

struct Mapping {
    std::byte* start = nullptr;
    size_t bytes = 0;
};

/// At least `bytes` of memory with unspecified contents; `start` is null if there is none.
Mapping acquireMapping(size_t bytes);
void releaseMapping(Mapping mapping);

/// Holding the lock across `fork` gives the child mappings that no thread was changing.
void lockMappings();
void unlockMappings();

/// The most that is kept: 1 GiB, or an eighth of the machine's memory if that is less.
size_t keptBytesLimit();

} // namespace arrayc::runtime
