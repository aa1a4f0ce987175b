#include "ir/walk.h"
#include "schedule/nest.h"
#include "schedule/schedule.h"

namespace arrayc::schedule {

using namespace ir;

namespace {

/// Folding the lanes once a block costs about 3%.
constexpr int64_t blockSize = longestPlainSum;

bool sumsFloats(const Function& function, const Op& loop, size_t slot) {
    return loop.reducers[slot] == Reducer::Add && isFloat(function.elementOf(loop.results[slot]));
}

/// A copy of the loop over one block, which starts from the totals so far, except that sums start afresh.
Values runBlock(Builder& builder, OpId id, ValueId block, const Values& totals) {
    Function& function = builder.function;
    const Op& loop = function[id];
    const ValueId start = builder.exactly(Opcode::Multiply, block, builder.index(blockSize));
    const ValueId count = builder.min(builder.subtract(loop.operands[0], start), builder.index(blockSize));
    std::vector<Accumulator> accumulators;
    for (size_t slot = 0; slot < totals.size(); ++slot) {
        const ValueId fresh = builder.identity(Reducer::Add, function.typeOf(loop.results[slot]));
        accumulators.push_back({loop.reducers[slot], sumsFloats(function, loop, slot) ? fresh : totals[slot]});
    }
    Values results = builder.loop(count, loop.order, accumulators, [&](ValueId index, const Values& carried) {
        return cloneIteration(builder, loop, builder.exactly(Opcode::Add, start, index), carried);
    });
    builder.last().plan = loop.plan;
    for (size_t slot = 0; slot < totals.size(); ++slot) {
        if (sumsFloats(function, loop, slot)) {
            results[slot] = builder.add(totals[slot], builder.convert(results[slot], Element::F64));
        }
    }
    return results;
}

} // namespace

void blockSums(Function& function) {
    rewrite(function, Function::body, [&](Builder& builder, OpId id) -> std::optional<Values> {
        const Op& loop = function[id];
        if (loop.code != Opcode::Loop || constantBoundOf(function, loop.operands[0]).value_or(INT64_MAX) <= blockSize) {
            return std::nullopt;
        }
        std::vector<Accumulator> totals;
        bool any = false;
        for (size_t slot = 0; slot < loop.results.size(); ++slot) {
            const ValueId initial = loop.operands[slot + 1];
            any = any || sumsFloats(function, loop, slot);
            totals.push_back(
                {.initial = sumsFloats(function, loop, slot) ? builder.convert(initial, Element::F64) : initial});
        }
        if (!any) {
            return std::nullopt;
        }
        Values results =
            builder.loop(builder.groups(loop.operands[0], builder.index(blockSize)), Order::Sequential, totals,
                         [&](ValueId block, const Values& sofar) { return runBlock(builder, id, block, sofar); });
        builder.last().plan = helperPlan(loop.plan, fmt::format("adds up blocks of {} terms, for accuracy", blockSize));
        for (size_t slot = 0; slot < results.size(); ++slot) {
            results[slot] = builder.convert(results[slot], function.elementOf(loop.results[slot]));
        }
        return results;
    });
}

} // namespace arrayc::schedule
