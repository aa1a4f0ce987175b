#pragma once

#include "ir/function.h"

namespace arrayc::ir {

/// The first rule of the IR that the function breaks, if any.
std::optional<std::string> verify(const Function& function);

} // namespace arrayc::ir
