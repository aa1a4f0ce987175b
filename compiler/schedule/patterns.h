#pragma once

// Recognising nests by how their accesses move with their loops.

#include "analysis/variation.h"

namespace arrayc::schedule {

/// Loops directly inside one another: independent ones over the results, and then those of one total around a short
/// body without branches.
struct ReductionNest {
    std::vector<ir::OpId> outer;
    std::vector<ir::OpId> reducing;
    /// The loads that move along one axis with the innermost of the outer loops, and those that stay.
    std::vector<ir::OpId> moving;
    std::vector<ir::OpId> staying;
    /// Whether that axis is not the last, as in `a @ b.T`. Then one load moves.
    bool isTurned = false;
};

/// The nest that starts at this loop, if it is one, and no load in it moves in another way.
std::optional<ReductionNest> matchReduction(const ir::Function& function, ir::OpId loop);

/// An outer loop whose iterations all load the same `moving` elements, but other `staying` ones, as the rows of a
/// matrix product do. The innermost such, or none.
ir::OpId findRowLoop(const ir::Function& function, const ReductionNest& nest);

/// Whether one of the `staying` loads has the `rows` loop on its last axis, and so a new row of its array for each
/// term.
bool walksDownColumns(const ir::Function& function, const ReductionNest& nest, ir::OpId rows);

/// Whether the nest is a convolution: a `staying` load slides along `rows`, and the one `moving` load is of weights
/// that are worth packing, and the same for all but the innermost of the outer loops.
bool slidesUnderWeights(const ir::Function& function, const ReductionNest& nest, ir::OpId rows);

/// The reductions directly inside a loop over columns that each go down the rows of a matrix, as in `std(x, axis=0)`.
std::vector<ir::OpId> findColumnReductions(const ir::Function& function, ir::OpId columns);

/// A loop over rows, which holds one over `others`, which holds a reduction along the row, as in a search for the
/// nearest centre. `load` reads the row, and nothing else in there depends on which row it is.
struct Comparison {
    ir::OpId others;
    ir::OpId load;
};

std::optional<Comparison> matchComparison(const ir::Function& function, ir::OpId loop);

/// The independent loops directly inside a sequential one, if each of their iterations keeps to its own elements of all
/// that the steps change, as in an ensemble of simulations. Else none.
std::vector<ir::OpId> matchEnsemble(const ir::Function& function, ir::OpId steps);

/// Two independent loops that store along the inner one, and load along the outer one.
struct Transposition {
    ir::OpId rows;
    ir::OpId columns;
    ir::OpId load;
};

std::optional<Transposition> matchTransposition(const ir::Function& function, ir::OpId loop);

/// Whether the loop does little but update elements that its data chooses.
bool isShortScatter(const ir::Function& function, ir::OpId loop);

/// Whether the loop does little but reduce elements that its data chooses, and its count comes from data too, as in a
/// sparse row. Vectors would load lane by lane, and add a tail and a fold: they took a third longer on Zen 3.
bool isShortGather(const ir::Function& function, ir::OpId loop);

/// Whether the box that a tile of these loops, outermost first, reads of the load's array is no larger than the tile.
/// Loads that stay while `lanes` moves do not count, if there is such a loop.
bool isWorthPacking(const ir::Function& function, ir::OpId load, const std::vector<ir::OpId>& loops, ir::OpId lanes);

/// How many iterations of `inner` to take at a time, so that each lane can read or write a run of elements: 1, unless
/// it is a short loop in which the lanes go along rows of their own.
int runLengthOf(const ir::Function& function, const analysis::Variation& lanes, ir::OpId inner);
bool goesAlongOwnRow(const ir::Function& function, const analysis::Variation& lanes, const analysis::Variation& inner,
                     ir::OpId access);

/// The one axis of a load that moves with the loop, if it does so in single steps.
std::optional<size_t> movingAxisOf(const ir::Function& function, const analysis::Variation& variation, ir::OpId load);

} // namespace arrayc::schedule
