// A block computes a square of results. It takes the terms a few at a time: all threads bring those of its rows and
// columns into shared memory, and then each adds them to a small square of totals in its registers.

#include "analysis/effects.h"
#include "analysis/variation.h"
#include "gpu/block.h"
#include "gpu/gpu.h"
#include "gpu/kernels.h"
#include "ir/loops.h"

namespace arrayc::gpu {

using namespace ir;

namespace {

/// The threads stand in a square, and each has a square of totals, whose rows and columns lie this far apart.
constexpr int64_t threadsInRow = 16;
constexpr int64_t totalsInRow = 4;
constexpr int64_t side = threadsInRow * totalsInRow;
constexpr int64_t termsInStep = 16;
static_assert(threadsInRow * threadsInRow == threadsInBlock);
/// Of one element from each load. Their panels then take 25 KiB.
constexpr int mostBytesOfTerm = 24;
/// A term, and what follows the total, are written out for each of 16 totals.
constexpr size_t largestTerm = 32;
constexpr size_t largestRest = 64;
/// The terms are added in one chain, which is too inexact for more.
constexpr int64_t mostTerms = 1 << 16;

/// A load of the term. It moves with the columns, or else only with the rows.
struct Factor {
    OpId load;
    bool isOfColumns = false;
    /// Whether neighbouring terms are neighbours in memory.
    bool liesAlongTerms = false;
    ValueId panel;
};

struct Product {
    OpId reduction;
    /// The loops over the terms.
    Nest terms;
    std::vector<Factor> factors;
    /// For each level of the nest but the last, which has the columns: whether it counts rows, and not batches.
    std::vector<bool> isOfRows;
};

/// The one loop in the nest's body, if all before it can wait until after it.
OpId findReduction(const Nest& nest) {
    const Function& function = nest.function;
    const auto found = std::ranges::find_if(
        nest.ops, [&](OpId id) { return !isPure(function[id].code) && function[id].code != Opcode::Load; });
    if (found == nest.ops.end() || function[*found].code != Opcode::Loop ||
        function[*found].order != Order::Independent || function[*found].results.size() != 1 ||
        function[*found].plan.serial ||
        sizeOf(function, nest.levels.front()) - sizeOf(function, *found) > largestRest ||
        contains(function, nest.levels.front(), Opcode::Allocate)) {
        return {};
    }
    return *found;
}

bool findFactors(const Nest& nest, Product& product) {
    const Function& function = nest.function;
    const analysis::Variation columns(function, nest.levels.back());
    const analysis::Variation along(function, product.terms.levels.back());
    const analysis::Effects effects = analysis::effectsOf(function, nest.levels.front());
    Values known = nest.indices();
    std::ranges::copy(product.terms.indices(), std::back_inserter(known));
    const Values indices = known;
    int bytes = 0;
    for (const OpId id : product.terms.ops) {
        const Op& op = function[id];
        if (isPure(op.code)) {
            continue;
        }
        if (op.code != Opcode::Load || effects.writes.contains(op.operands[0]) || along.isUniform(op.result()) ||
            !std::ranges::all_of(function.indicesOf(op),
                                 [&](ValueId index) { return nest.isMadeOf(index, indices); })) {
            return false;
        }
        product.factors.push_back({id, !columns.isUniform(op.result()), !along.isUniform(op.operands.back())});
        known.push_back(op.result());
        bytes += bytesOf(function.elementOf(op.result()));
    }
    return bytes <= mostBytesOfTerm && nest.isMadeOf(function[product.terms.innermost().body()].yields[0], known);
}

std::optional<Product> matchProduct(const Nest& nest) {
    Function& function = nest.function;
    const OpId reduction = findReduction(nest);
    if (!reduction) {
        return std::nullopt;
    }
    Product product = {reduction, Nest(function, reduction, {}, [](const Op&) { return true; })};
    if (product.terms.ops.size() > largestTerm || !findFactors(nest, product) ||
        !std::ranges::all_of(product.terms.counts(), [&](ValueId count) { return nest.isMadeOf(count, {}); })) {
        return std::nullopt;
    }
    for (const OpId level : std::span(nest.levels).first(nest.levels.size() - 1)) {
        const analysis::Variation rows(function, level);
        product.isOfRows.push_back(std::ranges::none_of(product.factors, [&](const Factor& factor) {
            return factor.isOfColumns && !rows.isUniform(function[factor.load].result());
        }));
    }
    const bool sharesBothWays = std::ranges::count(product.isOfRows, true) > 0 &&
                                std::ranges::any_of(product.factors, &Factor::isOfColumns) &&
                                !std::ranges::all_of(product.factors, &Factor::isOfColumns);
    return sharesBothWays ? std::optional(product) : std::nullopt;
}

class ProductKernel {
public:
    ProductKernel(Builder& builder, const Nest& nest, Product product)
        : function(builder.function), builder(builder), nest(nest), product(std::move(product)),
          reduction(function[this->product.reduction]), columns(nest.counts().back()) {
        for (size_t level = 0; level + 1 < nest.levels.size(); ++level) {
            (this->product.isOfRows[level] ? rowCounts : batchCounts).push_back(nest.counts()[level]);
        }
        rows = builder.product(rowCounts);
        Mapping none;
        for (const ValueId count : this->product.terms.counts()) {
            termCounts.push_back(nest.compute(builder, count, none));
        }
    }

    ValueId suits() {
        const ValueId isWide = builder.atMost(number(threadsInRow), builder.min(rows, columns));
        return builder.both(isWide, builder.atMost(builder.product(termCounts), number(mostTerms)));
    }

    void launch() {
        const Values tileCounts = {builder.product(batchCounts), builder.groups(rows, number(side)),
                                   builder.groups(columns, number(side))};
        const ValueId tiles = builder.product(tileCounts);
        const ValueId blocks = builder.min(tiles, number(mostBlocks));
        Block block(builder, nest.outermost(), blocks, "takes tiles of 64 by 64 through shared memory and registers");
        for (Factor& factor : product.factors) {
            // The spare column keeps the terms of a row in different banks.
            factor.panel = block.share(function.elementOf(function[factor.load].result()),
                                       {number(termsInStep), number(side + 1)});
        }
        ownPlace = indicesAt(builder, {number(threadsInRow), number(threadsInRow)}, block.thread);
        forEachOf(builder, strideBelow(builder, block.number, tiles, blocks), [&](ValueId position) {
            const Values tile = indicesAt(builder, tileCounts, position);
            batch = indicesAt(builder, batchCounts, tile[0]);
            corner = {builder.multiply(tile[1], number(side)), builder.multiply(tile[2], number(side))};
            finish(block, addTerms(block));
        });
    }

private:
    ValueId number(int64_t value) { return builder.index(value); }

    /// Beyond the edge, a tile repeats the last row or column.
    Mapping at(ValueId rowInTile, ValueId columnInTile) {
        const auto clamped = [&](ValueId start, ValueId offset, ValueId count) {
            return builder.min(builder.add(start, offset), builder.subtract(count, number(1)));
        };
        const Values row = indicesAt(builder, rowCounts, clamped(corner[0], rowInTile, rows));
        Values indices;
        size_t rowsTaken = 0;
        for (const bool isOfRows : product.isOfRows) {
            indices.push_back(isOfRows ? row[rowsTaken] : batch[indices.size() - rowsTaken]);
            rowsTaken += isOfRows ? 1 : 0;
        }
        indices.push_back(clamped(corner[1], columnInTile, columns));
        return nest.at(indices);
    }

    /// Visits the place in the tile of each of this thread's totals.
    void forEachTotal(llvm::function_ref<void(size_t, ValueId, ValueId)> visit) {
        for (int64_t slot = 0; slot < totalsInRow * totalsInRow; ++slot) {
            const ValueId row = builder.add(ownPlace[0], number(slot / totalsInRow * threadsInRow));
            visit(slot, row, builder.add(ownPlace[1], number(slot % totalsInRow * threadsInRow)));
        }
    }

    Values addTerms(Block& block) {
        Values stepCounts = termCounts;
        stepCounts.back() = builder.groups(termCounts.back(), number(termsInStep));
        const Values zeros(totalsInRow * totalsInRow, identitiesOf(builder, reduction)[0]);
        return builder.carry(builder.product(stepCounts), zeros, [&](ValueId step, const Values& before) {
            Values first = indicesAt(builder, stepCounts, step);
            first.back() = builder.multiply(first.back(), number(termsInStep));
            const ValueId count = builder.min(builder.subtract(termCounts.back(), first.back()), number(termsInStep));
            for (const Factor& factor : product.factors) {
                fillPanel(block, factor, first, count);
            }
            block.barrier();
            Values after = builder.carry(count, before, [&](ValueId term, Values totals) {
                forEachTotal([&](size_t slot, ValueId row, ValueId column) {
                    totals[slot] =
                        builder.combine(reduction.reducers[0], totals[slot], termAt(row, column, first, term));
                });
                return totals;
            });
            block.barrier();
            return after;
        });
    }

    void bindTerm(Mapping& mapping, Values first, ValueId term) {
        first.back() = builder.add(first.back(), term);
        mapping.set(product.terms.indices(), first);
    }

    void fillPanel(Block& block, const Factor& factor, const Values& first, ValueId count) {
        const Op& load = function[factor.load];
        const Values shape = factor.liesAlongTerms ? Values{number(side), number(termsInStep)}
                                                   : Values{number(termsInStep), number(side)};
        for (int64_t done = 0; done < side * termsInStep; done += threadsInBlock) {
            const Values place = indicesAt(builder, shape, builder.add(block.thread, number(done)));
            const ValueId line = place[factor.liesAlongTerms ? 0 : 1];
            const ValueId term = place[factor.liesAlongTerms ? 1 : 0];
            Mapping mapping = factor.isOfColumns ? at(number(0), line) : at(line, number(0));
            bindTerm(mapping, first, builder.min(term, builder.subtract(count, number(1))));
            Values indices = function.indicesOf(load);
            for (ValueId& index : indices) {
                index = nest.compute(builder, index, mapping);
            }
            builder.store(factor.panel, {term, line}, builder.load(load.operands[0], indices));
        }
    }

    ValueId termAt(ValueId row, ValueId column, const Values& first, ValueId term) {
        Mapping mapping = at(row, column);
        bindTerm(mapping, first, term);
        for (const Factor& factor : product.factors) {
            mapping.set(function[factor.load].result(),
                        builder.load(factor.panel, {term, factor.isOfColumns ? column : row}));
        }
        return nest.compute(builder, function[product.terms.innermost().body()].yields[0], mapping);
    }

    void finish(Block& block, const Values& totals) {
        forEachTotal([&](size_t slot, ValueId row, ValueId column) {
            const ValueId isInside = builder.both(builder.less(builder.add(corner[0], row), rows),
                                                  builder.less(builder.add(corner[1], column), columns));
            block.attempt(isInside, [&] {
                Mapping mapping = at(row, column);
                for (const OpId id : nest.ops) {
                    if (id == product.reduction) {
                        mapping.set(reduction.result(), builder.combine(reduction.reducers[0],
                                                                        mapping(reduction.operands[1]), totals[slot]));
                    } else {
                        clone(builder, id, mapping);
                    }
                }
                return Values{};
            });
        });
    }

    Function& function;
    Builder& builder;
    const Nest& nest;
    Product product;
    const Op& reduction;
    Values rowCounts;
    Values batchCounts;
    Values termCounts;
    ValueId rows;
    ValueId columns;
    /// In the kernel: the first row and column of this thread in a tile, those of the tile, and its batch.
    Values ownPlace;
    Values corner;
    Values batch;
};

} // namespace

std::optional<Tiling> tileProduct(Builder& builder, const Nest& nest) {
    std::optional<Product> product = matchProduct(nest);
    if (!product) {
        return std::nullopt;
    }
    ProductKernel kernel(builder, nest, std::move(*product));
    const ValueId suits = kernel.suits();
    return Tiling{suits, [kernel]() mutable { kernel.launch(); }};
}

} // namespace arrayc::gpu
