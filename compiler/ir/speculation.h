#pragma once

// Arithmetic that runs where the program would not have run it.

#include "ir/builder.h"

namespace arrayc::ir {

/// Appends a pure operation with other operands, and without what only a check or a loop's range had made sure of.
ValueId speculate(Builder& builder, const Op& op, Values operands);

} // namespace arrayc::ir
