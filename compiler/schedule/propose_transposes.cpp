// Proposals for nests that use their elements across the rows, and gain from a transposed copy.

#include "schedule/patterns.h"
#include "schedule/proposer.h"

namespace arrayc::schedule {

using namespace ir;
using Kind = Directive::Kind;

namespace {

/// A transposed tile stays in the L2 cache. Its rows are long enough to be streamed, and an odd number of cache lines,
/// so that those of the packed copy do not compete for a set.
constexpr int64_t transposedRows = 64;
constexpr int64_t bytesOfTransposedRow = int64_t{31} * 64;
/// Eight vectors of AVX2 keep two units busy that take four cycles each.
constexpr int64_t bytesOfRowLanes = 256;
/// Turning a row into a lane costs about as much as this many sums along it, each with its fold.
constexpr int64_t leastUsesOfRow = 4;

} // namespace

// In the lanes, the sums need no folding, and each element of the other rows is loaded once for all of them.
bool proposeRowsInLanes(Proposer& proposer, OpId loop) {
    const Function& function = proposer.function;
    const std::optional<Comparison> nest = matchComparison(function, loop);
    if (!nest || !proposer.isUntouched(loop) || !proposer.isLong(loop, leastUsesOfRow) ||
        !proposer.isLong(nest->others, leastUsesOfRow)) {
        return false;
    }
    const std::string i = proposer.nameOf(loop);
    proposer.keepPlain({loop}, {loop, nest->others}, true, leastUsesOfRow);
    proposer.add(loop, Kind::Split, {i, i + "_tile", i + "_lane"},
                 bytesOfRowLanes / std::max(4, bytesOf(function.elementOf(function[nest->load].result()))));
    // This leaves what else a row does to loops of its own.
    proposer.add(loop, Kind::Reorder, {proposer.nameOf(nest->others), i + "_lane"});
    proposer.add(loop, Kind::Vectorize, {i + "_lane"});
    proposer.add(loop, Kind::Stage, {proposer.arrayOf(nest->load), i + "_tile"});
    return true;
}

// Both the rows that are read and those that are written stay in the cache for a whole tile.
bool proposeForTransposition(Proposer& proposer, OpId loop) {
    const std::optional<Transposition> nest = matchTransposition(proposer.function, loop);
    if (!nest || !proposer.isFree({nest->rows, nest->columns}) || !proposer.isLong(nest->rows) ||
        !proposer.isLong(nest->columns)) {
        return false;
    }
    const auto& [rows, columns, load] = *nest;
    const Element element = proposer.function.elementOf(proposer.function[load].result());
    const std::string i = proposer.nameOf(rows);
    const std::string j = proposer.nameOf(columns);
    proposer.keepPlain({rows, columns}, {rows, columns}, true, narrowestTiled);
    proposer.add(rows, Kind::Split, {i, i + "_tile", i + "_row"}, transposedRows);
    proposer.add(rows, Kind::Split, {j, j + "_tile", j + "_lane"}, bytesOfTransposedRow / bytesOf(element));
    proposer.add(rows, Kind::Reorder, {j + "_tile", i + "_row"});
    // Gathering from the cache is cheaper than scattering to memory.
    proposer.add(rows, Kind::Vectorize, {j + "_lane"}).automatic = true;
    if (isWorthPacking(proposer.function, load, {rows, columns}, {})) {
        proposer.add(rows, Kind::Stage, {proposer.arrayOf(load), j + "_tile"});
    }
    return true;
}

} // namespace arrayc::schedule
