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
constexpr TileShape tileOf32Registers = {6, 4};
/// The short loops of a window need more registers for addresses. With 6 rows, convolutions took a third longer.
constexpr TileShape windowTileOf32Registers = {4, 4};

struct PanelShape {
    /// The terms that a tile adds up in registers.
    int64_t depth;
    /// The tiles that use one packed panel.
    int64_t tiles;
};

/// With 64 `f32` a row, the packed panel is 128 KiB, within any L2 cache. Its tiles pay for packing it, and are few
/// enough to leave work for each thread.
constexpr PanelShape panelForRows = {512, 128};
/// A tile that walks down the columns of its other factor, as in `a.T @ b`, uses a part of each cache line and page.
/// The next tiles must still find them. On Ice Lake, the larger panel took 1.2 to 1.4 times as long.
constexpr PanelShape panelForColumns = {128, 32};
/// Sums of as many `f32` stay accurate.
constexpr int64_t termsOfWindowBlock = 512;
/// A transposed tile stays in the L2 cache. Its rows are long enough to be streamed, and an odd number of cache lines,
/// so that those of the packed copy do not compete for a set.
constexpr int64_t transposedRows = 64;
constexpr int64_t bytesOfTransposedRow = int64_t{31} * 64;
/// Eight vectors of AVX2 keep two units busy that take four cycles each.
constexpr int64_t bytesOfRowLanes = 256;
/// Turning a row into a lane costs about as much as this many uses of it.
constexpr int64_t leastUsesOfRow = 12;

/// A tile of totals stays in registers, and each element that is loaded serves a whole row or column of it.
void splitIntoTiles(Proposer& proposer, OpId rows, OpId columns, TileShape shape, Element element) {
    const std::string i = proposer.nameOf(rows);
    const std::string j = proposer.nameOf(columns);
    proposer.add(rows, Kind::Split, {i, i + "_tile", i + "_row"}, shape.rows);
    proposer.add(columns, Kind::Split, {j, j + "_tile", j + "_lane"},
                 shape.vectors * proposer.registers.bytes / bytesOf(element));
    proposer.add(rows, Kind::Unroll, {i + "_row"});
    proposer.add(columns, Kind::Vectorize, {j + "_lane"});
}

/// Gives false, and does nothing, for a total that keeps its order.
bool splitIntoBlocks(Proposer& proposer, OpId depth, int64_t terms) {
    const std::string k = proposer.nameOf(depth);
    if (proposer.function[depth].order != Order::Independent) {
        return false;
    }
    proposer.add(depth, Kind::Split, {k, k + "_block", k + "_step"}, terms);
    return true;
}

bool hasManyRegisters(const Proposer& proposer) {
    return proposer.registers.count > Registers{}.count;
}

/// For one reducing loop. All the tiles of a panel use one packed piece of the factor that is in the lanes.
void tileProduct(Proposer& proposer, const ReductionNest& nest, OpId rows, Element element) {
    const OpId columns = nest.outer.back();
    const OpId depth = nest.reducing.back();
    const std::string i = proposer.nameOf(rows);
    const std::string j = proposer.nameOf(columns);
    const std::string k = proposer.nameOf(depth);
    const TileShape shape = hasManyRegisters(proposer) ? tileOf32Registers : tileOf16Registers;
    const PanelShape panel = walksDownColumns(proposer.function, nest, rows) ? panelForColumns : panelForRows;
    proposer.add(rows, Kind::Split, {i, i + "_panel", i}, shape.rows * panel.tiles);
    splitIntoTiles(proposer, rows, columns, shape, element);
    const bool hasBlocks = splitIntoBlocks(proposer, depth, panel.depth);
    proposer.add(depth, Kind::Reorder,
                 hasBlocks ? std::vector{j + "_tile", k + "_block", i + "_tile", k + "_step", i + "_row", j + "_lane"}
                           : std::vector{j + "_tile", i + "_tile", k, i + "_row", j + "_lane"});
    if (isWorthPacking(proposer.function, nest.moving.front(), {rows, columns, depth}, columns)) {
        proposer.add(depth, Kind::Stage,
                     {proposer.arrayOf(nest.moving.front()), hasBlocks ? k + "_block" : j + "_tile"});
    }
}

/// For several reducing loops. Weights that serve every position are packed, a tile's width at a time. That aligns
/// them, and keeps them in the L2 cache while the threads share the positions.
void tileWindow(Proposer& proposer, const ReductionNest& nest, OpId rows, Element element) {
    const OpId columns = nest.outer.back();
    const OpId depth = nest.reducing.back();
    const std::string i = proposer.nameOf(rows);
    const std::string j = proposer.nameOf(columns);
    const std::string k = proposer.nameOf(depth);
    splitIntoTiles(proposer, rows, columns, hasManyRegisters(proposer) ? windowTileOf32Registers : tileOf16Registers,
                   element);
    const bool packs = slidesUnderWeights(proposer.function, nest, rows);
    std::vector<std::string> order = {i + "_tile", j + "_tile"};
    if (packs) {
        order = {j + "_tile"};
        for (const OpId loop : std::span(nest.outer).first(nest.outer.size() - 1)) {
            order.push_back(loop == rows ? i + "_tile" : proposer.nameOf(loop));
        }
    }
    const bool hasBlocks = splitIntoBlocks(proposer, depth, termsOfWindowBlock);
    if (hasBlocks) {
        order.push_back(k + "_block");
    }
    for (const OpId loop : std::span(nest.reducing).first(nest.reducing.size() - 1)) {
        order.push_back(proposer.nameOf(loop));
    }
    order.insert(order.end(), {hasBlocks ? k + "_step" : k, i + "_row", j + "_lane"});
    proposer.add(depth, Kind::Reorder, order);
    if (packs) {
        proposer.add(depth, Kind::Stage, {proposer.arrayOf(nest.moving.front()), j + "_tile"});
        proposer.add(columns, Kind::Serial, {j + "_tile"});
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
        proposer.keepPlain(nest->outer, {rows, columns}, true, narrowestTiled);
        if (nest->reducing.size() == 1) {
            tileProduct(proposer, *nest, rows, element);
        } else {
            tileWindow(proposer, *nest, rows, element);
        }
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
