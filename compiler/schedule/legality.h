#pragma once

// Which loops may run on threads and in lanes. The reasons complete "because ...", and are empty where there is none.

#include "analysis/scatters.h"

namespace arrayc::schedule {

std::string whyNotIndependent(const ir::Function& function, ir::OpId loop);

/// It does not look at the marks of the loops inside.
std::string whyNotInLanes(const ir::Function& function, ir::OpId loop, const analysis::Scatters& scatters);

/// About how many operations the loop becomes when it is unrolled and vectorised.
int64_t unrolledSizeOf(const ir::Function& function, ir::OpId loop);

} // namespace arrayc::schedule
