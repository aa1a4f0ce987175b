#pragma once

#include "explain/report.h"
#include "ir/function.h"

namespace arrayc::explain {

/// Ends a sentence about a loop of a function that is marked for a device. `around` are the loops that it is inside.
std::string whereLoopRuns(ir::Function& function, ir::OpId loop, const std::vector<const ir::Op*>& around);

/// A sentence for each launch of the scheduled function.
void addKernels(const ir::Function& function, Report& report);

} // namespace arrayc::explain
