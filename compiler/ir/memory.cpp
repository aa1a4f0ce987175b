#include "ir/memory.h"

namespace arrayc::ir {

ValueId bytesOfArray(Builder& builder, ValueId array) {
    Values factors = builder.function.shapeOf(array);
    factors.push_back(builder.index(bytesOf(builder.function.elementOf(array))));
    return builder.product(factors);
}

ValueId addressOfArray(Builder& builder, ValueId array) {
    return builder.produce({.code = Opcode::Address, .operands = {array}}, Type::scalar(Element::U64));
}

ValueId arraysOverlap(Builder& builder, ValueId first, ValueId second) {
    const auto bounds = [&](ValueId array) {
        const ValueId start = addressOfArray(builder, array);
        return std::pair(start, builder.add(start, builder.convert(bytesOfArray(builder, array), Element::U64)));
    };
    const auto [firstStart, firstEnd] = bounds(first);
    const auto [secondStart, secondEnd] = bounds(second);
    const ValueId start = builder.max(firstStart, secondStart);
    return builder.less(start, builder.min(firstEnd, secondEnd));
}

} // namespace arrayc::ir
