// Splitting a loop, and its reverse.

#include "schedule/nest.h"
#include "schedule/rewrites.h"

namespace arrayc::schedule {

using namespace ir;

LoopPair split(Function& function, OpId loop, const Label& outer, const Label& inner, int64_t factor) {
    const Op& whole = function[loop];
    LoopPair pair;
    replace(function, loop, [&](Builder& builder) {
        const ValueId count = whole.operands[0];
        const ValueId size = builder.index(factor);
        ValueId groups = builder.groups(count, size);
        if (const std::optional<int64_t> bound = constantBoundOf(function, count)) {
            groups = builder.min(groups, builder.groups(builder.index(*bound), size));
        }
        Values results =
            builder.loop(groups, whole.order, accumulatorsOf(whole), [&](ValueId group, const Values& carried) {
                const ValueId start = builder.exactly(Opcode::Multiply, group, size);
                const bool isEven = factor == 1 || function.integerOf(count).value_or(-1) % factor == 0;
                const ValueId part = isEven ? size : builder.min(builder.exactly(Opcode::Subtract, count, start), size);
                Values totals = cloneRange(builder, whole, start, part,
                                           accumulatorsOf(whole, startOfPart(builder, whole, carried)));
                pair.inner = function[builder.region].ops.back();
                return totals;
            });
        pair.outer = function[builder.region].ops.back();
        return results;
    });
    Plan& first = function[pair.outer].plan = whole.plan;
    first.labels = {outer};
    first.vectorized = false;
    first.lanes = 0;
    first.unroll = 1;
    Plan& second = function[pair.inner].plan = whole.plan;
    second.labels = {inner};
    second.parallel = false;
    return pair;
}

OpId ungroup(Function& function, OpId loop) {
    const Plan plan = function[loop].plan;
    if (!plan.vectorized && plan.unroll == 1) {
        return loop;
    }
    if (plan.vectorized && plan.lanes == 0) {
        throw Refusal{fmt::format("the loop {} takes a number of iterations at a time that is left to each target",
                                  quoted(function[loop])),
                      "give 'vectorize' a number of lanes, or make it the last directive on that loop"};
    }
    const Label& label = plan.labels.front();
    const Label inner = {label.stage, label.loop + (plan.vectorized ? "_lanes" : "_unrolled")};
    const OpId groups = split(function, loop, label, inner, plan.vectorized ? plan.lanes : plan.unroll).outer;
    function[groups].plan.labels = plan.labels;
    return groups;
}

void collapse(Function& function, LoopPair loops, const Label& label) {
    const Op& outer = function[loops.outer];
    const Op& inner = function[loops.inner];
    const std::vector<OpId> ops = function[outer.body()].ops;
    if (!holdsOnly(function, loops.outer, loops.inner)) {
        refuse("the loop {} must hold nothing but the loop {} for them to be collapsed", quoted(outer), quoted(inner));
    }
    replace(function, loops.outer, [&](Builder& builder) {
        const ValueId length = invariantOf(builder, loops.outer, inner.operands[0]);
        if (!length) {
            refuse("the range of the loop {} depends on {}", quoted(inner), quoted(outer));
        }
        const ValueId count = builder.product(std::array{outer.operands[0], length});
        const Order order = outer.order == inner.order ? outer.order : Order::Sequential;
        Values results = builder.loop(count, order, accumulatorsOf(outer), [&](ValueId index, const Values& carried) {
            Mapping mapping;
            mapping.set(function.indexOf(outer), builder.exactly(Opcode::FloorDivide, index, length));
            std::for_each(ops.begin(), ops.end() - 1, [&](OpId op) { clone(builder, op, mapping); });
            return cloneIteration(builder, inner, builder.exactly(Opcode::Modulo, index, length), carried, mapping);
        });

        Plan& plan = builder.last().plan = outer.plan;
        plan.labels = {label};
        plan.parallel = outer.plan.parallel || inner.plan.parallel;
        return results;
    });
}

} // namespace arrayc::schedule
