#include "schedule/nest.h"
#include "schedule/patterns.h"
#include "schedule/schedule.h"

namespace arrayc::schedule {

using namespace ir;

namespace {

/// Appends `count` iterations from `first` on, and gives the totals with theirs.
Values writeOut(Builder& builder, const Op& loop, ValueId first, int64_t count, Values totals) {
    for (int64_t step = 0; step < count; ++step) {
        const ValueId index = builder.exactly(Opcode::Add, first, builder.index(step));
        totals = builder.combine(loop.reducers, totals, cloneIteration(builder, loop, index, totals));
    }
    return totals;
}

} // namespace

void unrollForRuns(Function& function) {
    walk(function, Function::body, [&](OpId id) {
        if (!function[id].plan.vectorized) {
            return;
        }
        const analysis::Variation lanes(function, id);
        walk(function, function[id].body(), [&](OpId inner) {
            if (Plan& plan = function[inner].plan; plan.unroll == 1 && !plan.serial) {
                plan.unroll = runLengthOf(function, lanes, inner);
            }
        });
    });
}

void unrollMarked(Function& function) {
    rewrite(function, Function::body, [&](Builder& builder, OpId id) -> std::optional<Values> {
        const Op& loop = function[id];
        if (loop.plan.unroll == 1) {
            return std::nullopt;
        }
        const ValueId count = loop.operands[0];
        if (const int64_t known = function.integerOf(count).value_or(INT64_MAX); known <= loop.plan.unroll) {
            function.remarks.push_back({Remark::Kind::Unrolled, loop.span, loop.plan.name(), std::to_string(known)});
            return writeOut(builder, loop, builder.index(0), known,
                            Values(loop.operands.begin() + 1, loop.operands.end()));
        }
        const ValueId size = builder.index(loop.plan.unroll);
        const ValueId groups = builder.exactly(Opcode::FloorDivide, count, size);
        const Values totals =
            builder.loop(groups, loop.order, accumulatorsOf(loop), [&](ValueId group, const Values& carried) {
                return writeOut(builder, loop, builder.exactly(Opcode::Multiply, group, size), loop.plan.unroll,
                                startOfPart(builder, loop, carried));
            });
        builder.last().plan = loop.plan;
        const ValueId done = builder.exactly(Opcode::Multiply, groups, size);
        Values results =
            builder.loop(builder.subtract(count, done), loop.order, accumulatorsOf(loop, totals),
                         [&](ValueId index, const Values& carried) {
                             return cloneIteration(builder, loop, builder.exactly(Opcode::Add, done, index), carried);
                         });
        builder.last().plan = helperPlan(loop.plan, "takes the iterations that unrolling leaves over");
        return results;
    });
}

} // namespace arrayc::schedule
