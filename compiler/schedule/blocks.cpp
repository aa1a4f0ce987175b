#include "ir/walk.h"
#include "schedule/nest.h"
#include "schedule/schedule.h"

namespace arrayc::schedule {

using namespace ir;

namespace {

/// Folding the lanes once a block costs about 3%.
constexpr int64_t blockSize = longestPlainSum;

/// A loop this small may take less time than its blocks do, so on a CPU it gets a version without them.
constexpr size_t largestWithShortVersion = 12;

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
    Values results = cloneRange(builder, loop, start, count, accumulators);
    for (size_t slot = 0; slot < totals.size(); ++slot) {
        if (sumsFloats(function, loop, slot)) {
            results[slot] = builder.add(totals[slot], builder.convert(results[slot], function.elementOf(totals[slot])));
        }
    }
    return results;
}

Values runBlocks(Builder& builder, OpId id, bool widens) {
    const Function& function = builder.function;
    const Op& loop = function[id];
    std::vector<Accumulator> totals;
    for (size_t slot = 0; slot < loop.results.size(); ++slot) {
        const ValueId initial = loop.operands[slot + 1];
        totals.push_back(
            {.initial = widens && sumsFloats(function, loop, slot) ? builder.convert(initial, Element::F64) : initial});
    }
    Values results =
        builder.loop(builder.groups(loop.operands[0], builder.index(blockSize)), Order::Sequential, totals,
                     [&](ValueId block, const Values& sofar) { return runBlock(builder, id, block, sofar); });
    builder.last().plan = helperPlan(loop.plan, fmt::format("adds up blocks of {} terms, for accuracy", blockSize));
    for (size_t slot = 0; slot < results.size(); ++slot) {
        results[slot] = builder.convert(results[slot], function.elementOf(loop.results[slot]));
    }
    return results;
}

} // namespace

void blockSums(Function& function, Device device) {
    const bool widens = device == Device::Cpu;
    rewrite(function, Function::body, [&](Builder& builder, OpId id) -> std::optional<Values> {
        const Op& loop = function[id];
        bool any = false;
        for (size_t slot = 0; loop.code == Opcode::Loop && slot < loop.results.size(); ++slot) {
            any = any || sumsFloats(function, loop, slot);
        }
        if (!any || constantBoundOf(function, loop.operands[0]).value_or(INT64_MAX) <= blockSize) {
            return std::nullopt;
        }
        if (device != Device::Cpu || loop.plan.vectorized || loop.plan.unroll > 1 ||
            sizeOf(function, id) > largestWithShortVersion ||
            !std::ranges::all_of(function[loop.body()].ops, [&](OpId op) { return function[op].regions.empty(); })) {
            return runBlocks(builder, id, widens);
        }
        const auto runAsItIs = [&] { return cloneWhole(builder, id); };
        const auto runLong = [&] {
            Values results = runBlocks(builder, id, widens);
            walk(function, builder.region, [&](OpId copy) {
                if (Plan& plan = function[copy].plan; isLoop(function[copy].code) && plan.purpose.empty()) {
                    plan.purpose = "is the version for a long sum";
                }
            });
            return results;
        };
        return builder.branch(builder.atMost(loop.operands[0], builder.index(blockSize)), runAsItIs, runLong);
    });
}

} // namespace arrayc::schedule
