#pragma once

// The totals of a reduction go into memory when another loop moves inside it.

#include "schedule/rewrites.h"

namespace arrayc::schedule {

/// Whether the loop's count or a guard shows that its sums need no wider totals.
bool isShortSum(ir::Function& function, ir::OpId loop);

/// Where the outer loop only adds the result of the inner one to such totals, lets the inner one add its terms to them,
/// unless that makes a sum too long. So the levels of one reduction need one tile of registers.
void shareTotals(ir::Function& function, LoopPair loops);

} // namespace arrayc::schedule
