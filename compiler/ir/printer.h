#pragma once

#include "ir/function.h"

namespace arrayc::ir {

/// The function as text, with its values numbered in order.
std::string print(const Function& function);

} // namespace arrayc::ir
