#pragma once

#include "ir/function.h"

namespace arrayc::ir {

/// What is wrong with the operands, results or regions of one operation, as the end of a sentence about it; or nothing.
/// Its operands are defined, and the operations in its regions are right.
std::string_view findTypeError(const Function& function, const Op& op);

} // namespace arrayc::ir
