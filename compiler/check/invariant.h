#pragma once

// An extent that is computed inside a nest, as a filter's is, may still not depend on the nest's variables. It then
// holds even if the nest has no elements.

#include "ir/walk.h"

namespace arrayc::check {

/// Appends the computation of `extent`, which lies in these loops and branches, outermost first. Gives -1 if it depends
/// on their indices, or if a check on the way to it fails or lies in a loop of its own. The nest must change nothing
/// outside itself.
ir::ValueId invariantExtent(ir::Builder& builder, const std::vector<ir::OpId>& levels, ir::ValueId extent);

} // namespace arrayc::check
