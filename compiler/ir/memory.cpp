#include "ir/memory.h"

namespace arrayc::ir {

namespace {

/// The largest address space of any target.
constexpr int64_t largestReach = int64_t{1} << 57;

/// How many elements away strides of this sign lead, over all axes. Each axis is capped far above any real array, so
/// that the sum cannot wrap.
ValueId reachOf(Builder& builder, ValueId array, bool upwards) {
    const ValueId zero = builder.index(0);
    const ValueId cap = builder.index(largestReach);
    const Values shape = builder.function.shapeOf(array);
    const Values strides = builder.function.stridesOf(array);
    ValueId reach = zero;
    for (size_t axis = 0; axis < strides.size(); ++axis) {
        const ValueId stride =
            upwards ? strides[axis] : builder.subtract(zero, builder.max(strides[axis], builder.index(-INT64_MAX)));
        const ValueId steps = builder.max(builder.subtract(shape[axis], builder.index(1)), zero);
        reach = builder.add(reach, builder.min(builder.product(std::array{steps, builder.max(stride, zero)}), cap));
    }
    return reach;
}

} // namespace

ValueId bytesBelowArray(Builder& builder, ValueId array) {
    return builder.product(
        std::array{reachOf(builder, array, false), builder.index(bytesOf(builder.function.elementOf(array)))});
}

ValueId bytesOfArray(Builder& builder, ValueId array) {
    Values factors = builder.function.shapeOf(array);
    if (!builder.function.stridesOf(array).empty()) {
        const ValueId below = reachOf(builder, array, false);
        const ValueId reach = builder.add(below, reachOf(builder, array, true));
        const ValueId span = builder.select(builder.less(reach, builder.index(largestReach)),
                                            builder.add(reach, builder.index(1)), builder.index(INT64_MAX));
        factors = {builder.min(builder.product(factors), builder.index(1)), span};
    }
    factors.push_back(builder.index(bytesOf(builder.function.elementOf(array))));
    return builder.product(factors);
}

ValueId addressOfArray(Builder& builder, ValueId array) {
    return builder.produce({.code = Opcode::Address, .operands = {array}}, Type::scalar(Element::U64));
}

ValueId arraysOverlap(Builder& builder, ValueId first, ValueId second) {
    const auto bounds = [&](ValueId array) {
        const ValueId below = builder.convert(bytesBelowArray(builder, array), Element::U64);
        const ValueId start = builder.subtract(addressOfArray(builder, array), below);
        return std::pair(start, builder.add(start, builder.convert(bytesOfArray(builder, array), Element::U64)));
    };
    const auto [firstStart, firstEnd] = bounds(first);
    const auto [secondStart, secondEnd] = bounds(second);
    const ValueId start = builder.max(firstStart, secondStart);
    return builder.less(start, builder.min(firstEnd, secondEnd));
}

} // namespace arrayc::ir
