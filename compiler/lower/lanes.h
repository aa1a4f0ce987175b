#pragma once

#include "analysis/variation.h"
#include "lower/target.h"

namespace arrayc::lower {

/// How many iterations of a vector loop run at once.
struct Lanes {
    /// In a step of the main loop, and in one register.
    int wide = 1;
    int narrow = 1;
    /// Otherwise the tail is scalar.
    bool masksTail = true;
};

Lanes chooseLanes(const ir::Function& function, ir::OpId id, const analysis::Variation& variation, Target target);

} // namespace arrayc::lower
