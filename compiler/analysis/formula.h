#pragma once

#include "analysis/symbolic.h"

#include <string>

namespace arrayc::analysis {

/// The polynomial as a user would write it, such as `h * w - 2`. `nameOf` gives the text for an unknown value.
std::string formulaOf(const Symbolic& symbolic, const Polynomial& polynomial,
                      llvm::function_ref<std::string(ir::ValueId)> nameOf);

} // namespace arrayc::analysis
