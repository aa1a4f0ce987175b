#pragma once

#include "ir/builder.h"

namespace arrayc::analysis {

/// What a loop is taken to run when its count is not known.
constexpr int64_t assumedTrips = 64;

/// An estimate of the cycles that the operation takes as scalar code.
double costOf(const ir::Function& function, ir::OpId id);
double costOf(const ir::Function& function, ir::RegionId region);

/// Appends code that estimates the same for one iteration of `loop`, from the values that are known before `outer`,
/// which is that loop or one around it. The estimate is at least 1.
ir::ValueId estimateIteration(ir::Builder& builder, ir::OpId outer, ir::OpId loop);

} // namespace arrayc::analysis
