#pragma once

#include "ir/function.h"

namespace arrayc::analysis {

/// Two iterations of a loop that touch one element.
struct Collision {
    int64_t first = 0;
    int64_t second = 0;
    /// The arguments that were assumed, by their position among the function's parameters.
    std::map<size_t, int64_t> arguments;
};

/// Tries small arguments and early iterations, to find where `first` in one iteration of `loop` meets `second` in
/// another. Finding nothing shows nothing. The function only gains constants.
std::optional<Collision> findCollision(ir::Function& function, ir::OpId loop, ir::OpId first, ir::OpId second);

} // namespace arrayc::analysis
