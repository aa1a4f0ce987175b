#pragma once

// Recognising nests by how their accesses move with their loops.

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

/// Two independent loops that store along the inner one, and load along the outer one.
struct Transposition {
    ir::OpId rows;
    ir::OpId columns;
    ir::OpId load;
};

std::optional<Transposition> matchTransposition(const ir::Function& function, ir::OpId loop);

/// Whether the loop does little but update elements that its data chooses.
bool isShortScatter(const ir::Function& function, ir::OpId loop);

/// Whether the box that a tile of these loops, outermost first, reads of the load's array is no larger than the tile.
bool isWorthPacking(const ir::Function& function, ir::OpId load, const std::vector<ir::OpId>& loops);

} // namespace arrayc::schedule
