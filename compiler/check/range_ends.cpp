#include "check/range_ends.h"

#include "check/conversion.h"

namespace arrayc::check {

RangeEnd expectRangeEnd(Context& context, const Value& value, std::string_view role) {
    ir::Builder& builder = context.builder;
    const ValueId nearest = expectBound(context, value, role);
    const Tensor& given = *value.as<Tensor>();
    if (given.exact || given.element() != Element::U64) {
        return {nearest, builder.truth(given.exact && !fits(given, Element::I64))};
    }
    return {nearest, builder.less(builder.convert(given.value, Element::I64), builder.index(0))};
}

ValueId countRange(Context& context, RangeEnd low, RangeEnd high, ValueId step) {
    ir::Builder& builder = context.builder;
    const ValueId count = builder.apply(ir::Opcode::RangeCount, {low.value, high.value, step});
    if (low.isBeyond == builder.truth(false) && high.isBeyond == builder.truth(false)) {
        return count;
    }
    const auto isPositive = [&](ValueId number) { return builder.less(builder.index(0), number); };
    const ValueId rises = isPositive(step);
    const ValueId comesFromLow = builder.apply(ir::Opcode::NotEqual, {isPositive(low.value), rises});
    const ValueId headsForHigh = builder.equal(isPositive(high.value), rises);
    const ValueId arrives = builder.both(headsForHigh, builder.atMost(count, builder.index(ir::maximumExtent)));
    const ValueId startsBeyond = builder.both(low.isBeyond, comesFromLow);
    context.check(builder.invert(builder.either(startsBeyond, builder.both(high.isBeyond, arrives))),
                  ir::Status::Arithmetic, "the values of a range must fit in an i64");
    return count;
}

} // namespace arrayc::check
