#pragma once

// An extent that is computed inside a nest, as a filter's is, may still not depend on the nest's variables. It then
// holds even if the nest has no elements.

#include "ir/walk.h"

namespace arrayc::check {

/// Appends the computation of `extent`, which lies in these loops and branches, outermost first, and nothing else of
/// theirs, not even their filters. Gives -1 if it depends on their indices, if a check fails on the values that it is
/// computed from, or if a `while` runs too long. An allocation may still fail. The nest must change nothing outside
/// itself.
ir::ValueId invariantExtent(ir::Builder& builder, const std::vector<ir::OpId>& levels, ir::ValueId extent);

} // namespace arrayc::check
