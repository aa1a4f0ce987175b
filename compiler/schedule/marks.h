#pragma once

// Marking loops and stores, for directives and for the automatic scheduler alike.

#include "analysis/scatters.h"

#include <set>

namespace arrayc::schedule {

/// `lanes` is a number of iterations, or 0 for what suits each target.
void markVectorized(ir::Function& function, ir::OpId loop, int64_t lanes);

/// `factor` counts the groups of a loop that already takes several iterations at a time.
void markUnrolled(ir::Function& function, ir::OpId loop, int64_t factor);

/// How many steps the whole loop takes. Refuses a loop whose count has no small constant bound.
int64_t stepsOfWhole(const ir::Function& function, ir::OpId loop);

/// Marks the stores in the stage's loops: with `IfLarge` those to results that nothing reads, and else all but those
/// to the stage's own temporary arrays. Gives false if there are no new ones.
bool markStreams(ir::Function& function, const std::string& stage, ir::Streaming streaming);

/// The loops that a directive can name alone. The marks of others are not printed, and will be chosen again.
std::set<ir::OpId> findNamedLoops(const ir::Function& function);

/// Refuses a loop whose marks are not legal.
void checkMarksOf(const ir::Function& function, ir::OpId loop, const analysis::Scatters& scatters);

} // namespace arrayc::schedule
