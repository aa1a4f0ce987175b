#pragma once

#include "ir/function.h"

#include <map>

namespace arrayc::schedule {

/// A part of a time step that has a place along the first axis of the arrays that the steps change.
struct Sweep {
    /// If it is a loop along that axis, the place of its first iteration. Else the place of all of it.
    ir::ValueId place;
    bool isLoop = false;
};

/// A loop whose body is sweeps, temporary arrays, and what may be run any number of times.
struct TimeLoop {
    std::map<ir::OpId, Sweep> sweeps;
    /// No two places that are further apart use an element that one of them writes.
    int64_t reach = 0;
};

/// Throws a `Refusal` if the loop is no such loop.
TimeLoop matchTimeLoop(ir::Function& function, ir::OpId loop);

} // namespace arrayc::schedule
