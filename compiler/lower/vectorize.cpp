#include "analysis/cost.h"
#include "ir/loops.h"
#include "lower/lanes.h"
#include "lower/lower.h"
#include "lower/prefetch.h"
#include "lower/streaming.h"
#include "lower/widener.h"
#include "schedule/searches.h"

#include <bit>
#include <stdexcept>

namespace arrayc::lower {

using namespace ir;
using analysis::Variation;

namespace {

/// Larger arrays for each of 32 lanes would not even stay in the last cache.
constexpr int64_t largestArrayOfLane = int64_t{1} << 18;

/// Only the second operand of a subtraction can come straight from memory. Where the difference is just squared its
/// sign does not matter, and a step that needs no registers for its loads keeps its totals in them.
void turnSquaredDifferences(Function& function, OpId loop, const Variation& variation) {
    ValueSet signMatters;
    std::vector<OpId> differences;
    walk(function, loop, [&](OpId id) {
        const Op& op = function[id];
        const bool squares =
            (op.code == Opcode::Multiply || op.code == Opcode::MultiplyAdd) && op.operands[0] == op.operands[1];
        signMatters.insert(op.operands.begin() + (squares ? 2 : 0), op.operands.end());
        for (const RegionId region : op.regions) {
            signMatters.insert(function[region].yields.begin(), function[region].yields.end());
        }
        if (op.code == Opcode::Subtract && isFloat(function.elementOf(op.result())) &&
            function.definedBy(op.operands[0], Opcode::Read) != nullptr && variation.isUniform(op.operands[1])) {
            differences.push_back(id);
        }
    });
    for (const OpId id : differences) {
        if (Op& op = function[id]; !signMatters.contains(op.result())) {
            std::swap(op.operands[0], op.operands[1]);
        }
    }
}

class LoopVectorizer {
public:
    /// `takesTurns` says whether other vector loops run between two runs of this one.
    LoopVectorizer(Builder& builder, OpId id, Target target, bool takesTurns)
        : function(builder.function), builder(builder), loop(function[id]), variation(function, id), target(target),
          takesTurns(takesTurns && loop.plan.lanes == 0), searchesInOrder(schedule::searchesInOrder(function, id)),
          lanes(chooseLanes(function, id, variation, target)) {
        if (function.floatMode != FloatMode::Strict) {
            turnSquaredDifferences(function, id, variation);
        }
    }

    /// Sets `streamed` if it streams any write.
    Values run(bool& streamed) {
        function.remarks.push_back({Remark::Kind::Lanes, loop.span, loop.plan.name(), std::to_string(lanes.wide)});
        if (const ValueId bytes = bytesOfOwnArrays(); bytes != builder.index(0)) {
            return runWithArrays(bytes);
        }
        const std::vector<OpId> writes = target.effort == Effort::Full
                                             ? findStreamedWrites(function, loop, variation, lanes.wide)
                                             : std::vector<OpId>{};
        if (writes.empty()) {
            return runRange(builder.index(0), loop.operands[0], {}, {});
        }
        function.remarks.push_back({Remark::Kind::Streamed, loop.span, loop.plan.name()});
        streamed = true;
        runAligned(builder, loop, writes,
                   [&](ValueId begin, ValueId count, ValueId streams) { runRange(begin, count, writes, streams); });
        return {};
    }

private:
    /// Of the largest array that an iteration has for itself.
    ValueId bytesOfOwnArrays() {
        ValueId largest = builder.index(0);
        walk(function, loop.body(), [&](OpId id) {
            if (const Op& op = function[id]; op.code == Opcode::Allocate) {
                Values factors = {builder.index(bytesOf(function.elementOf(op.result())))};
                for (const ValueId extent : op.operands) {
                    factors.push_back(builder.max(extent, builder.index(0)));
                }
                largest = builder.max(largest, builder.product(factors));
            }
        });
        return largest;
    }

    Values runWithArrays(ValueId bytes) {
        const ValueId count = loop.operands[0];
        const ValueId suitsLanes = builder.both(builder.atMost(bytes, builder.index(largestArrayOfLane)),
                                                builder.less(builder.index(1), count));
        return builder.branch(
            suitsLanes, [&] { return runRange(builder.index(0), count, {}, {}); },
            [&] { return runScalarTail(builder.index(0), count, initialValuesOf(loop)); });
    }

    /// Whole steps, then the tail. The head of a streaming loop is shorter than a step.
    Values runRange(ValueId begin, ValueId count, const std::vector<OpId>& writes, ValueId streams) {
        Values totals;
        for (size_t slot = 0; slot < loop.results.size(); ++slot) {
            totals.push_back(builder.identity(loop.reducers[slot],
                                              Type::vector(function.elementOf(loop.results[slot]), lanes.wide)));
        }
        const ValueId steps = builder.exactly(Opcode::FloorDivide, count, builder.index(lanes.wide));
        totals = builder.carry(steps, totals, [&](ValueId step, const Values& sofar) {
            Widener widener(builder, variation, target, lanes.wide);
            widener.stream(writes, streams);
            const ValueId first = builder.add(begin, builder.multiply(step, builder.index(lanes.wide)));
            if (takesTurns) {
                prefetchForStep(builder, loop, variation, first, lanes.wide);
            }
            const Values terms = widener.step(loop, first, widener.broadcast(builder.truth(true)));
            if (searchesInOrder) {
                const ValueId isFirst = widener.broadcast(builder.equal(step, builder.index(0)));
                return schedule::combineInOrder(builder, loop.reducers[0], isFirst, sofar, terms);
            }
            return builder.combine(loop.reducers, sofar, terms);
        });
        const ValueId done = builder.multiply(steps, builder.index(lanes.wide));
        const ValueId rest = builder.subtract(count, done);
        totals = lanes.masksTail ? runMaskedTail(builder.add(begin, done), rest, fold(totals, lanes.narrow))
                                 : runScalarTail(builder.add(begin, done), rest, fold(totals, 1));
        return builder.combine(loop.reducers, initialValuesOf(loop), fold(totals, 1));
    }

    Values runMaskedTail(ValueId begin, ValueId count, const Values& totals) {
        return builder.carry(
            builder.groups(count, builder.index(lanes.narrow)), totals, [&](ValueId step, const Values& sofar) {
                Widener widener(builder, variation, target, lanes.narrow);
                const ValueId done = builder.multiply(step, builder.index(lanes.narrow));
                const ValueId active = widener.firstLanes(builder.subtract(count, done));
                Values next =
                    builder.combine(loop.reducers, sofar, widener.step(loop, builder.add(begin, done), active));
                for (size_t slot = 0; slot < next.size(); ++slot) {
                    next[slot] = builder.select(active, next[slot], sofar[slot]);
                }
                return next;
            });
    }

    Values runScalarTail(ValueId begin, ValueId count, const Values& totals) {
        return builder.carry(count, totals, [&](ValueId step, const Values& sofar) {
            return builder.combine(loop.reducers, sofar,
                                   cloneIteration(builder, loop, builder.add(begin, step), sofar));
        });
    }

    /// Combines the halves of the accumulators until they have `wanted` lanes.
    Values fold(Values totals, int wanted) {
        while (!totals.empty() && function.typeOf(totals[0]).lanes > wanted) {
            const int half = function.typeOf(totals[0]).lanes / 2;
            const auto halves = [&](int first) {
                Values parts;
                for (const ValueId total : totals) {
                    parts.push_back(builder.produce({.code = Opcode::Lanes, .operands = {total}, .number = first},
                                                    Type::vector(function.elementOf(total), half)));
                }
                return parts;
            };
            const Values low = halves(0);
            totals = builder.combine(loop.reducers, low, halves(half));
        }
        return totals;
    }

    Function& function;
    Builder& builder;
    const Op& loop;
    Variation variation;
    Target target;
    bool takesTurns;
    bool searchesInOrder;
    Lanes lanes;
};

} // namespace

void vectorize(Function& function, Target target) {
    const auto vectorizeRegion = [&](RegionId region) {
        bool streamed = false;
        int loops = 0;
        walk(function, region, [&](OpId id) { loops += function[id].plan.vectorized ? 1 : 0; });
        rewrite(function, region, [&](Builder& builder, OpId id) -> std::optional<Values> {
            if (!function[id].plan.vectorized) {
                return std::nullopt;
            }
            if (function[id].order != Order::Independent) {
                throw std::logic_error("a sequential loop is marked for vectors");
            }
            Values results = LoopVectorizer(builder, id, target, loops > 1 && region != Function::body).run(streamed);
            if (region == Function::body && std::exchange(streamed, false)) {
                builder.append({.code = Opcode::Fence});
            }
            return results;
        });
        return streamed;
    };
    // A task needs only one fence, at its end.
    walk(function, Function::body, [&](OpId id) {
        const Op& op = function[id];
        if (op.code == Opcode::Parallel && vectorizeRegion(op.body())) {
            Builder(function, op.body(), op.span).append({.code = Opcode::Fence});
        }
    });
    vectorizeRegion(Function::body);
}

} // namespace arrayc::lower
