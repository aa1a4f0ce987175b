#include "ir/loops.h"

namespace arrayc::ir {

std::span<const ValueId> countsOf(const Op& op) {
    return std::span(op.operands).first(isLoop(op.code) ? 1 : op.code == Opcode::Build ? op.operands.size() : 0);
}

Values initialValuesOf(const Op& loop) {
    return {loop.operands.begin() + 1, loop.operands.end()};
}

std::optional<int64_t> constantBoundOf(const Function& function, ValueId count) {
    const Op* lesser = function.definedBy(count, Opcode::Min);
    return function.integerOf(lesser != nullptr ? lesser->operands[1] : count);
}

bool holdsLoop(const Function& function, OpId op) {
    return contains(function, op, [&](const Op& nested) { return isLoop(nested.code) && &nested != &function[op]; });
}

ValueId shiftFrom(const Function& function, ValueId place, ValueId index) {
    const Op* sum = function.definedBy(place, Opcode::Add);
    if (sum == nullptr || std::ranges::count(sum->operands, index) != 1) {
        return {};
    }
    return sum->operands[sum->operands[0] == index ? 1 : 0];
}

std::vector<Accumulator> accumulatorsOf(const Op& loop, std::span<const ValueId> initial) {
    std::vector<Accumulator> accumulators;
    accumulators.reserve(loop.reducers.size());
    for (size_t slot = 0; slot < loop.reducers.size(); ++slot) {
        accumulators.push_back({loop.reducers[slot], initial.empty() ? loop.operands[slot + 1] : initial[slot]});
    }
    return accumulators;
}

Values startOfPart(Builder& builder, const Op& loop, const Values& carried) {
    Values start = carried;
    for (size_t slot = 0; slot < start.size(); ++slot) {
        if (loop.reducers[slot] != Reducer::Carried) {
            start[slot] = builder.identity(loop.reducers[slot], builder.function.typeOf(start[slot]));
        }
    }
    return start;
}

Values cloneIteration(Builder& builder, const Op& loop, ValueId index, const Values& carried, Mapping mapping) {
    const Values& parameters = builder.function[loop.body()].parameters;
    mapping.set(parameters.front(), index);
    mapping.set(std::span(parameters).subspan(1), carried);
    return cloneBody(builder, loop.body(), mapping);
}

Values writeOutIterations(Builder& builder, const Op& loop, ValueId first, int64_t count, Values totals) {
    for (int64_t step = 0; step < count; ++step) {
        const ValueId index = builder.exactly(Opcode::Add, first, builder.index(step));
        totals = builder.combine(loop.reducers, totals, cloneIteration(builder, loop, index, totals));
    }
    return totals;
}

Values cloneRange(Builder& builder, const Op& loop, ValueId first, ValueId count,
                  std::span<const Accumulator> accumulators) {
    Values results = builder.loop(count, loop.order, accumulators, [&](ValueId step, const Values& carried) {
        return cloneIteration(builder, loop, builder.exactly(Opcode::Add, first, step), carried);
    });
    builder.last().plan = loop.plan;
    return results;
}

Values cloneWhole(Builder& builder, OpId op) {
    Mapping mapping;
    clone(builder, op, mapping);
    return mapping(builder.function[op].results);
}

Values keepWhole(Builder& builder, OpId op) {
    builder.function[builder.region].ops.push_back(op);
    return builder.function[op].results;
}

} // namespace arrayc::ir
