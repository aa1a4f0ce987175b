#pragma once

// Running the loops of a tile at the edge for as long as those of a whole one. The tile's totals then have constant
// indices, and stay in registers. What the extra iterations compute is never used.

#include "ir/walk.h"

#include <map>

namespace arrayc::schedule {

/// For each local array, the axis that the loops go along.
using Axes = std::map<ir::ValueId, size_t>;

struct Padding {
    std::vector<ir::OpId> loops;
    Axes axes;
    /// Whether they are vector loops, or else unrolled ones.
    bool isInLanes = false;
};

/// Looks in a tile's region for the unrolled or vector loops of this count that fill its local arrays. They must change
/// nothing else, and each of those arrays must have room for `length` along an axis that only they go along.
std::optional<Padding> findPadding(const ir::Function& function, ir::RegionId tile, ir::ValueId count, int64_t length);

/// An extra lane loads zeros. An extra iteration of an unrolled loop repeats the last one, so there must be one.
void pad(ir::Function& function, ir::RegionId tile, const Padding& padding, int64_t length);

} // namespace arrayc::schedule
