#pragma once

#include "check/builtins.h"

namespace arrayc::check {

/// Appends the body of a function from a file of IR text, with these arguments for its scalars and arrays.
Value callCompiled(Context& context, const ir::Function& callee, const std::vector<Arguments::Item>& arguments);

} // namespace arrayc::check
