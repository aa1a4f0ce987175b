#include "schedule/nest.h"
#include "schedule/patterns.h"
#include "schedule/schedule.h"

namespace arrayc::schedule {

using namespace ir;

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
            return writeOutIterations(builder, loop, builder.index(0), known, initialValuesOf(loop));
        }
        const ValueId size = builder.index(loop.plan.unroll);
        const ValueId groups = builder.exactly(Opcode::FloorDivide, count, size);
        const Values totals =
            builder.loop(groups, loop.order, accumulatorsOf(loop), [&](ValueId group, const Values& carried) {
                return writeOutIterations(builder, loop, builder.exactly(Opcode::Multiply, group, size),
                                          loop.plan.unroll, startOfPart(builder, loop, carried));
            });
        builder.last().plan = loop.plan;
        const ValueId done = builder.exactly(Opcode::Multiply, groups, size);
        Values results = cloneRange(builder, loop, done, builder.subtract(count, done), accumulatorsOf(loop, totals));
        builder.last().plan = helperPlan(loop.plan, "takes the iterations that unrolling leaves over");
        return results;
    });
}

} // namespace arrayc::schedule
