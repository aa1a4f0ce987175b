#pragma once

// Recognising nests that reduce, by how their accesses move with their loops.

#include "ir/function.h"

namespace arrayc::schedule {

/// Independent loops directly inside one another: those over the results, and then those of one reduction around a
/// short body without branches.
struct ReductionNest {
    std::vector<ir::OpId> outer;
    std::vector<ir::OpId> reducing;
    /// The loads that move along their last axis with the innermost of the outer loops, and those that stay.
    std::vector<ir::OpId> moving;
    std::vector<ir::OpId> staying;
};

/// The nest that starts at this loop, if it is one, and no load in it moves in another way.
std::optional<ReductionNest> matchReduction(const ir::Function& function, ir::OpId loop);

/// An outer loop whose iterations all load the same `moving` elements, but other `staying` ones, as the rows of a
/// matrix product do. The innermost such, or none.
ir::OpId findRowLoop(const ir::Function& function, const ReductionNest& nest);

} // namespace arrayc::schedule
