#pragma once

#include "ir/function.h"
#include "support/diagnostics.h"

namespace arrayc::ir {

/// The verified functions of a file of IR text, as `print` writes it before loops are scheduled. The span of each
/// operation is its place in that file. Reports the first error, and then gives nothing.
std::vector<Function> read(const Sources& sources, FileId file, Diagnostics& diagnostics);

} // namespace arrayc::ir
