#pragma once

// What the passes that take several steps of a time loop at once have in common.

#include "ir/walk.h"

namespace arrayc::passes {

/// Up to this many elements, a copy costs less than the longer code.
constexpr int64_t largestCopiedArray = 256;

/// Whether this is a sequential loop that carries only arrays, and is small enough to be compiled up to four times.
inline bool isShortTimeLoop(const ir::Function& function, ir::OpId id) {
    constexpr size_t largestBody = 500;
    const ir::Op& loop = function[id];
    return loop.code == ir::Opcode::Loop && loop.order == ir::Order::Sequential && loop.results.empty() &&
           sizeOf(function, id) <= largestBody && !isHeld(function, id);
}

} // namespace arrayc::passes
