// Proposals for nests that use the same elements many times, or use them across the rows.

#include "schedule/legality.h"
#include "schedule/nest.h"
#include "schedule/patterns.h"
#include "schedule/proposer.h"

namespace arrayc::schedule {

using namespace ir;
using Kind = Directive::Kind;

namespace {

struct TileShape {
    int64_t rows;
    int64_t vectors;
};

/// A tile needs eight totals or more to keep two units busy, and leaves registers for a row of factors.
constexpr TileShape tileOf16Registers = {6, 2};
constexpr TileShape tileOf32Registers = {4, 4};
/// The terms that a tile adds up in registers. With 64 `f32` a row, their packed panel is 128 KiB, within any L2 cache.
constexpr int64_t panelDepth = 512;
/// The tiles that use one packed panel: enough to pay for packing it, and few enough to leave work for each thread.
constexpr int64_t tilesPerPanel = 128;
/// A transposed tile stays in the L2 cache. Its rows are long enough to be streamed, and an odd number of cache lines,
/// so that those of the packed copy do not compete for a set.
constexpr int64_t transposedRows = 64;
constexpr int64_t bytesOfTransposedRow = int64_t{31} * 64;
/// Eight vectors of AVX2 keep two units busy that take four cycles each.
constexpr int64_t bytesOfRowLanes = 256;
/// Turning a row into a lane costs about as much as this many uses of it.
constexpr int64_t leastUsesOfRow = 12;

/// A tile of totals stays in registers, and each element that is loaded serves a whole row or column of it.
void tile(Proposer& proposer, const ReductionNest& nest, OpId rows, Element element) {
    const OpId columns = nest.outer.back();
    const OpId depth = nest.reducing.back();
    const auto [height, vectors] = proposer.registers.count > Registers{}.count ? tileOf32Registers : tileOf16Registers;
    const int64_t width = vectors * proposer.registers.bytes / bytesOf(element);
    const std::string i = proposer.nameOf(rows);
    const std::string j = proposer.nameOf(columns);
    const std::string k = proposer.nameOf(depth);
    // Several reducing loops are a window that slides over small weights, which need no packing.
    const bool packs = nest.reducing.size() == 1;
    proposer.keepPlain(nest.outer, {rows, columns}, true, narrowestTiled);
    if (packs) {
        proposer.add(rows, Kind::Split, {i, i + "_panel", i}, height * tilesPerPanel);
    }
    proposer.add(rows, Kind::Split, {i, i + "_tile", i + "_row"}, height);
    proposer.add(columns, Kind::Split, {j, j + "_tile", j + "_lane"}, width);
    proposer.add(rows, Kind::Unroll, {i + "_row"});
    proposer.add(columns, Kind::Vectorize, {j + "_lane"});
    std::vector<std::string> order =
        packs ? std::vector{j + "_tile", i + "_tile"} : std::vector{i + "_tile", j + "_tile"};
    // A total that keeps its order cannot be taken in blocks.
    const bool hasBlocks = proposer.function[depth].order == Order::Independent;
    if (hasBlocks) {
        proposer.add(depth, Kind::Split, {k, k + "_block", k + "_step"}, panelDepth);
        order.insert(order.end() - (packs ? 1 : 0), k + "_block");
    }
    for (const OpId loop : std::span(nest.reducing).first(nest.reducing.size() - 1)) {
        order.push_back(proposer.nameOf(loop));
    }
    order.insert(order.end(), {hasBlocks ? k + "_step" : k, i + "_row", j + "_lane"});
    proposer.add(depth, Kind::Reorder, order);
    if (packs && isWorthPacking(proposer.function, nest.moving.front(), {rows, columns, depth}, columns)) {
        proposer.add(depth, Kind::Stage,
                     {proposer.arrayOf(nest.moving.front()), hasBlocks ? k + "_block" : j + "_tile"});
    }
}

} // namespace

bool proposeForProduct(Proposer& proposer, OpId loop) {
    const Function& function = proposer.function;
    const std::optional<ReductionNest> nest = matchReduction(function, loop);
    if (!nest || !proposer.isFree(nest->outer) || !proposer.isFree(nest->reducing)) {
        return false;
    }
    const OpId columns = nest->outer.back();
    const OpId depth = nest->reducing.back();
    const Element element = function.elementOf(function[depth].result());
    const OpId rows = findRowLoop(function, *nest);
    if (rows && isFloat(element) && proposer.isLong(rows) && proposer.isLong(columns) &&
        (!nest->isTurned || isWorthPacking(function, nest->moving.front(), {rows, columns, depth}, columns))) {
        tile(proposer, *nest, rows, element);
        return true;
    }
    // With several outer loops, lanes across the innermost are as good as any other order.
    return nest->outer.size() > 1 && !nest->isTurned && function[depth].order == Order::Independent;
}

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
