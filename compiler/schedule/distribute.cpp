#include "analysis/cost.h"
#include "analysis/effects.h"
#include "analysis/scatters.h"
#include "ir/memory.h"
#include "schedule/flat_nest.h"
#include "schedule/nest.h"
#include "schedule/schedule.h"

#include <fmt/ranges.h>

namespace arrayc::schedule {

using namespace ir;

namespace {

/// The nests of a larger export must share their arithmetic, which a branch in each would prevent. LLVM's time grows
/// with the square of the number of such branches.
constexpr size_t largestWithShortcuts = 3000;

// Work is counted in the cycles of scalar code, of which vector code does about ten in one.

/// A unit that the pool hands out: a few microseconds, against some 50 ns for taking it.
constexpr int64_t unitWork = 1 << 16;
/// Less than this, about 15 microseconds, is over before a sleeping worker has woken.
constexpr int64_t leastThreadedWork = 1 << 19;
/// Pieces of a vector loop are multiples of this, so that they have no tails.
constexpr int64_t pieceOfVectorLoop = 64;
/// Up to this much work for each element, a vector loop is faster than memory.
constexpr double lightestStreamWork = 6;
/// Enough partial results to balance 64 threads, and few enough that combining them takes no time.
constexpr int64_t mostChunks = 256;
/// A private copy of an array is cleared and merged. It gets this much work for each element, to make up for that.
constexpr int64_t workPerPrivateElement = 64;
/// A tile in registers does about this much of the estimated work in a cycle.
constexpr int64_t workOfTileInCycle = 64;
/// All the private copies of a loop together, unless one alone is larger.
constexpr int64_t mostPrivateBytes = int64_t{1} << 28;

void parallel(Builder& builder, const std::string& stage, ValueId count,
              llvm::function_ref<void(ValueId, ValueId)> body) {
    Function& function = builder.function;
    const RegionId region = function.addRegion();
    const ValueId begin = function.addParameter(region, Type::scalar(Element::I64));
    const ValueId end = function.addParameter(region, Type::scalar(Element::I64));
    builder.append({.code = Opcode::Parallel, .operands = {count}, .regions = {region}, .text = stage});
    builder.within(region, [&] { body(begin, end); });
}

/// Turns one nest into a `Parallel`.
class Distributor {
public:
    Distributor(Builder& builder, OpId id, const FlatNest& nest, std::vector<analysis::Scatter> scatters)
        : function(builder.function), builder(builder), id(id), loop(function[id]), nest(nest),
          scatters(std::move(scatters)), total(nest.count(builder)),
          iterationWork(analysis::estimateIteration(builder, id, nest.innermost())) {}

    Values run() {
        if (!loop.results.empty() || !scatters.empty()) {
            return runReduction();
        }
        const Units units = unitsOfAtLeast(builder.index(1));
        parallel(builder, loop.plan.stage(), units.count, [&](ValueId begin, ValueId end) {
            runShare(builder.multiply(begin, units.grain),
                     builder.min(builder.product(std::array{end, units.grain}), total), {});
        });
        return {};
    }

private:
    Values runShare(ValueId begin, ValueId end, const Values& initial) {
        if (function.traces) {
            std::vector<std::string> names;
            for (const OpId level : nest.loops()) {
                names.push_back(function[level].plan.name());
            }
            builder.append({.code = Opcode::Trace,
                            .operands = {builder.truth(true), begin, end},
                            .text = fmt::format("{}: iterations", fmt::join(names, " x "))});
        }
        return readsOneStream() ? runHalves(begin, end, initial) : nest.run(builder, begin, end, initial);
    }

    /// Whether it is a reduction that does little but wait for one array.
    [[nodiscard]] bool readsOneStream() const {
        const std::vector<OpId>& ops = function[loop.body()].ops;
        const auto has = [&](auto test) {
            return std::ranges::count_if(ops, [&](OpId op) { return test(function[op].code); });
        };
        return loop.plan.vectorized && loop.plan.lanes == 0 && !loop.results.empty() &&
               std::ranges::none_of(loop.reducers, isOfPair) &&
               has([](Opcode code) { return code == Opcode::Load; }) == 1 && has(isPure) + 1 == std::ssize(ops) &&
               analysis::costOf(function, loop.body()) <= lightestStreamWork;
    }

    /// A core fetches two streams 10 to 20% faster than one.
    Values runHalves(ValueId begin, ValueId end, const Values& initial) {
        const ValueId count = builder.subtract(end, begin);
        const ValueId half = builder.exactly(Opcode::FloorDivide, count, builder.index(2));
        const ValueId middle = builder.exactly(Opcode::Add, begin, half);
        const auto termsAt = [&](ValueId start, ValueId step) {
            return cloneIteration(builder, loop, builder.exactly(Opcode::Add, start, step), initial);
        };
        Values totals = builder.loop(half, loop.order, accumulatorsOf(loop, initial), [&](ValueId step, const Values&) {
            const Values first = termsAt(begin, step);
            return builder.combine(loop.reducers, first, termsAt(middle, step));
        });
        builder.last().plan = loop.plan;
        builder.last().span = loop.span;
        return builder.branch(
            builder.less(builder.add(half, half), count),
            [&] { return builder.combine(loop.reducers, totals, termsAt(middle, half)); }, [&] { return totals; });
    }

    /// Says what the array or the nest that was just appended is for. The nest has vectors if the loop has any.
    void explainLast(const std::string& purpose) {
        const bool hasLanes = contains(function, id, [](const Op& op) { return op.plan.vectorized; });
        walk(function, function[builder.region].ops.back(), [&](OpId added) {
            Op& op = function[added];
            if (op.plan.labels.empty() &&
                (isLoop(op.code) || (op.code == Opcode::Allocate && &op == &builder.last()))) {
                op.plan = helperPlan(isLoop(op.code) ? loop.plan : Plan{}, purpose);
                op.plan.vectorized = hasLanes && op.order == Order::Independent && !holdsLoop(function, added);
            }
        });
    }

    struct Units {
        /// The iterations in each.
        ValueId grain;
        ValueId count;
    };

    /// Work that is too small to share is one unit, and is spared the divisions.
    Units unitsOfAtLeast(ValueId least) {
        const ValueId one = builder.index(1);
        const ValueId isSmall =
            builder.less(builder.product(std::array{total, iterationWork}), builder.index(leastThreadedWork));
        const auto whole = [&] { return Values{builder.max(total, one), builder.min(total, one)}; };
        const auto shared = [&] {
            const ValueId grain = grainOfAtLeast(least);
            return Values{grain, builder.groups(total, grain)};
        };
        if (function.opCount() <= largestWithShortcuts) {
            const Values found = builder.branch(isSmall, whole, shared);
            return {found[0], found[1]};
        }
        const Values few = whole();
        const Values many = shared();
        return {builder.select(isSmall, few[0], many[0]), builder.select(isSmall, few[1], many[1])};
    }

    ValueId grainOfAtLeast(ValueId least) {
        const Op& innermost = function[nest.innermost()];
        ValueId grain = builder.max(least, builder.groups(builder.index(unitWork), iterationWork));
        if (innermost.plan.vectorized) {
            const bool hasArrays = contains(function, nest.innermost(), Opcode::Allocate);
            const ValueId piece = builder.index(
                std::max<int64_t>(hasArrays ? mostLanesWithArrays : pieceOfVectorLoop, innermost.plan.lanes));
            grain = builder.product(std::array{builder.groups(grain, piece), piece});
        }
        return grain;
    }

    /// The fewest iterations that a chunk with private copies may have.
    ValueId leastForScatters() {
        const bool hasTiles = contains(function, id, [](const Op& op) { return op.plan.lanes > 0; });
        ValueId least = builder.index(1);
        for (const analysis::Scatter& scatter : scatters) {
            Values factors = function.shapeOf(scatter.array);
            factors.push_back(builder.index(workPerPrivateElement * (hasTiles ? workOfTileInCycle : 1)));
            least = builder.max(least, builder.groups(builder.product(factors), iterationWork));
            const ValueId bytes = builder.max(bytesOfArray(builder, scatter.array), builder.index(1));
            least = builder.max(least, builder.groups(total, builder.groups(builder.index(mostPrivateBytes), bytes)));
        }
        return least;
    }

    Values runReduction() {
        const Units units =
            unitsOfAtLeast(builder.max(builder.groups(total, builder.index(mostChunks)), leastForScatters()));
        const ValueId grain = units.grain;
        const ValueId chunks = units.count;
        if (scatters.empty()) {
            return runChunks(chunks, grain);
        }
        // A short loop must not pay for a copy of a large array.
        const auto inPlace = [&] {
            Values results = cloneWhole(builder, id);
            walk(function, builder.region, [&](OpId copy) { function[copy].plan.parallel = false; });
            builder.last().plan.purpose = "is the version for too little work to share";
            return results;
        };
        return builder.branch(
            builder.less(builder.index(1), chunks), [&] { return runChunks(chunks, grain); }, inPlace);
    }

    Values runChunks(ValueId chunks, ValueId grain) {
        Values partials;
        Values identities;
        for (size_t slot = 0; slot < loop.results.size(); ++slot) {
            const Type type = function.typeOf(loop.results[slot]);
            partials.push_back(builder.allocate(type.element, {builder.index(mostChunks)}, loop.plan.stage()));
            explainLast("holds the total of each chunk");
            identities.push_back(builder.identity(loop.reducers[slot], type));
        }
        Values copies;
        for (const analysis::Scatter& scatter : scatters) {
            copies.push_back(builder.allocate(function.elementOf(scatter.array),
                                              withAxis(function.shapeOf(scatter.array), chunks, false),
                                              function.definitionOf(scatter.array)->text));
            explainLast("holds the copy of each chunk");
        }
        parallel(builder, loop.plan.stage(), chunks, [&](ValueId begin, ValueId end) {
            builder.loop(builder.subtract(end, begin), Order::Sequential, {}, [&](ValueId step, const Values&) {
                const ValueId chunk = builder.add(begin, step);
                const Values results = runChunk(chunk, grain, identities, copies);
                for (size_t slot = 0; slot < results.size(); ++slot) {
                    builder.store(partials[slot], {chunk}, results[slot]);
                }
                return Values{};
            });
            builder.last().plan = helperPlan(loop.plan, "goes through a thread's chunks");
        });
        for (size_t position = 0; position < scatters.size(); ++position) {
            mergeCopies(scatters[position], copies[position], chunks);
        }
        return combinePartials(partials, chunks);
    }

    /// A chunk accumulates into memory of its own thread, and copies that out: neighbouring copies share cache lines.
    Values runChunk(ValueId chunk, ValueId grain, const Values& identities, const Values& copies) {
        Mapping privately;
        for (const auto& [array, reducer] : scatters) {
            const Values shape = function.shapeOf(array);
            const ValueId identity = builder.identity(reducer, Type::scalar(function.elementOf(array)));
            const ValueId own = builder.allocate(function.elementOf(array), shape, function.definitionOf(array)->text);
            explainLast("is a thread's private copy");
            builder.forEach(shape, [&](const Values& indices) { builder.store(own, indices, identity); });
            explainLast("clears a private copy");
            privately.set(array, own);
        }
        const ValueId begin = builder.multiply(chunk, grain);
        Values results =
            runShare(begin, builder.add(begin, builder.min(builder.subtract(total, begin), grain)), identities);
        substitute(function, builder.region, privately);
        for (size_t position = 0; position < scatters.size(); ++position) {
            const ValueId own = privately(scatters[position].array);
            builder.forEach(function.shapeOf(own), [&](const Values& indices) {
                builder.store(copies[position], withAxis(indices, chunk, false), builder.load(own, indices));
            });
            explainLast("hands in a private copy");
        }
        return results;
    }

    void mergeCopies(const analysis::Scatter& scatter, ValueId copies, ValueId chunks) {
        builder.loop(chunks, Order::Sequential, {}, [&](ValueId chunk, const Values&) {
            builder.forEach(function.shapeOf(scatter.array), [&](const Values& indices) {
                builder.accumulate(scatter.reducer, scatter.array, indices,
                                   builder.load(copies, withAxis(indices, chunk, false)));
            });
            return Values{};
        });
        explainLast("merges the copies in order");
    }

    /// In order, and sums of `f32` in `f64`.
    Values combinePartials(const Values& partials, ValueId chunks) {
        std::vector<Accumulator> totals;
        for (size_t slot = 0; slot < partials.size(); ++slot) {
            const ValueId initial = loop.operands[slot + 1];
            const bool widens = loop.reducers[slot] == Reducer::Add && isFloat(function.elementOf(initial));
            totals.push_back({.initial = widens ? builder.convert(initial, Element::F64) : initial});
        }
        Values results = builder.loop(chunks, Order::Sequential, totals, [&](ValueId chunk, const Values& sofar) {
            Values next;
            for (size_t slot = 0; slot < partials.size(); ++slot) {
                next.push_back(builder.convert(builder.load(partials[slot], {chunk}), function.elementOf(sofar[slot])));
            }
            return builder.combine(loop.reducers, sofar, next);
        });
        explainLast("combines the totals of the chunks in order");
        for (size_t slot = 0; slot < results.size(); ++slot) {
            results[slot] = builder.convert(results[slot], function.elementOf(partials[slot]));
        }
        return results;
    }

    Function& function;
    Builder& builder;
    OpId id;
    const Op& loop;
    const FlatNest& nest;
    std::vector<analysis::Scatter> scatters;
    ValueId total;
    ValueId iterationWork;
};

} // namespace

bool isSmallForCertain(const Function& function, OpId loop) {
    return analysis::costOf(function, loop) < leastThreadedWork &&
           !contains(
               function, loop,
               [&](const Op& op) {
                   return op.code == Opcode::While || (isLoop(op.code) && !function.isConstant(op.operands[0]));
               });
}

void distribute(Function& function) {
    const analysis::Scatters scatters = analysis::findScatters(function);
    rewriteOutermost(function, Function::body, [&](Builder& builder, OpId id) -> std::optional<Values> {
        const Op& loop = function[id];
        if (!loop.plan.parallel) {
            return std::nullopt;
        }
        const FlatNest nest(function, id, scatters, [](const Op& inner) { return inner.plan.parallel; });
        // The threads are busy by then.
        walk(function, function[nest.innermost()].body(), [&](OpId inner) { function[inner].plan.parallel = false; });
        return Distributor(builder, id, nest, scattersOf(scatters, id)).run();
    });
}

} // namespace arrayc::schedule
