#pragma once

#include "check/program.h"
#include "ir/module.h"
#include "support/diagnostics.h"

namespace arrayc::check {

/// Checks names, types and shapes, and gives the array IR of each export, with every call inlined, and of the math
/// functions that those use. The IR means nothing if an error was reported. Whether the iterations of each `parfor`
/// are independent is left to `passes::checkParfors`.
ir::Module check(const Program& program, Sources& sources, Diagnostics& diagnostics);

} // namespace arrayc::check
