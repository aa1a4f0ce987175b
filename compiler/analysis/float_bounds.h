#pragma once

#include "ir/function.h"

namespace arrayc::analysis {

/// A number that the float is never below, such as 0.01 for `x * x + 0.01`. It may still be NaN. Minus infinity, unless
/// the float is never negative.
double lowerBoundOf(const ir::Function& function, ir::ValueId value);

} // namespace arrayc::analysis
