#pragma once

#include "ir/function.h"

namespace arrayc {

/// The line of `--emit=counts` for one export, from its IR after the array passes and after lowering.
std::string describeCounts(const ir::Function& optimized, const ir::Function& lowered);

} // namespace arrayc
