#include "check/layout.h"

#include "check/window.h"
#include "ir/memory.h"

#include <fmt/format.h>

#include <algorithm>

namespace arrayc::check {

using ir::Opcode;

namespace {

void checkPointer(Context& context, ValueId array, const std::string& what, int64_t alignment) {
    ir::Builder& builder = context.builder;
    const ValueId bytes = bytesOfArray(builder, array);
    ValueId addressable = builder.less(bytes, builder.index(INT64_MAX));
    for (const ValueId extent : context.function.shapeOf(array)) {
        addressable = builder.both(addressable, builder.atMost(extent, builder.index(ir::maximumExtent)));
    }
    context.check(addressable, ir::Status::Argument, what + " is too large");

    const ValueId zero = builder.index(0);
    const ValueId address = builder.convert(addressOfArray(builder, array), Element::I64);
    const ValueId isEmpty = builder.equal(bytes, zero);
    context.check(builder.either(builder.invert(builder.equal(address, zero)), isEmpty), ir::Status::Argument,
                  fmt::format("the pointer for {} is null", what));
    if (alignment > 1) {
        context.check(builder.either(builder.equal(builder.both(address, builder.index(alignment - 1)), zero), isEmpty),
                      ir::Status::Argument, fmt::format("{} is not aligned to {} bytes", what, alignment));
    }
}

/// Whether each stride steps over all that the smaller ones reach, as those of any slice or transpose do.
ValueId hasNestedStrides(ir::Builder& builder, ValueId array) {
    const Values shape = builder.function.shapeOf(array);
    Values strides = builder.function.stridesOf(array);
    for (ValueId& stride : strides) {
        stride = builder.apply(Opcode::Abs, {stride});
    }
    const ValueId zero = builder.index(0);
    const ValueId one = builder.index(1);
    ValueId nested = builder.truth(true);
    for (size_t axis = 0; axis < strides.size(); ++axis) {
        ValueId reach = zero;
        for (size_t other = 0; other < strides.size(); ++other) {
            if (other != axis) {
                const ValueId own = builder.multiply(strides[other], builder.subtract(shape[other], one));
                reach = builder.add(reach, builder.select(builder.atMost(strides[other], strides[axis]), own, zero));
            }
        }
        nested =
            builder.both(nested, builder.either(builder.atMost(shape[axis], one), builder.less(reach, strides[axis])));
    }
    return nested;
}

/// Arrays may be interleaved without meeting. This sorts the places of all their elements, and compares neighbours.
void checkEachElement(Context& context, const Values& arrays) {
    // A key is an address, with the element's size in the bits below it.
    constexpr int64_t sizeBits = 5;
    ir::Builder& builder = context.builder;
    const auto require = [&](ValueId holds) {
        context.check(holds, ir::Status::Argument, "written arrays overlap each other or themselves");
    };
    Values starts = {builder.index(0)};
    for (const ValueId array : arrays) {
        const ValueId count = builder.product(context.function.shapeOf(array));
        const ValueId room = builder.floorDivide(bytesOfArray(builder, array),
                                                 builder.index(ir::bytesOf(context.function.elementOf(array))));
        require(builder.atMost(count, room));
        starts.push_back(builder.add(starts.back(), count));
    }
    const ValueId keys = builder.allocate(Element::I64, {starts.back()});
    for (size_t position = 0; position < arrays.size(); ++position) {
        const Values shape = context.function.shapeOf(arrays[position]);
        const ValueId size = builder.index(ir::bytesOf(context.function.elementOf(arrays[position])));
        const ValueId first = builder.convert(addressOfArray(builder, arrays[position]), Element::I64);
        builder.forEach(shape, [&](const Values& indices) {
            const ValueId number = builder.position(shape, indices);
            const ValueId address =
                builder.add(first, builder.multiply(builder.offset(arrays[position], indices), size));
            builder.store(keys, {builder.add(starts[position], number)},
                          builder.add(builder.apply(Opcode::ShiftLeft, {address, builder.index(sizeBits)}), size));
        });
    }
    builder.append({.code = Opcode::Sort, .operands = {keys, builder.index(1), starts.back()}});
    const auto addressOfKey = [&](ValueId key) {
        return builder.apply(Opcode::ShiftRight, {key, builder.index(sizeBits)});
    };
    const std::array all = {ir::Accumulator{ir::Reducer::And, builder.truth(true)}};
    const ValueId pairs = context.extentFrom(builder.subtract(starts.back(), builder.index(1)));
    const Values apart = builder.loop(pairs, ir::Order::Independent, all, [&](ValueId index, const Values&) {
        const ValueId key = builder.load(keys, {index});
        const ValueId size = builder.both(key, builder.index((1 << sizeBits) - 1));
        const ValueId end = builder.add(addressOfKey(key), size);
        return Values{builder.atMost(end, addressOfKey(builder.load(keys, {builder.add(index, builder.index(1))})))};
    });
    require(apart[0]);
}

} // namespace

Tensor viewArgument(Context& context, ir::Role role, const std::string& name, ValueId pointer, const TypeValue& type,
                    const Layout& layout) {
    ir::Builder& builder = context.builder;
    const size_t rank = type.shape.size();
    ir::Op view = {.code = Opcode::View, .operands = type.shape, .role = role, .text = name.empty() ? "result" : name};
    if (layout.columnMajor) {
        std::ranges::reverse(view.operands);
    }
    if (layout.strides) {
        const TypeValue vector = {Element::I64, {builder.index(static_cast<int64_t>(rank))}};
        const ValueId strides = viewArgument(context, ir::Role::Input, name + "_strides", layout.strides, vector).value;
        for (size_t axis = 0; axis < rank; ++axis) {
            view.operands.push_back(builder.load(strides, {builder.index(static_cast<int64_t>(axis))}));
        }
    }
    view.operands.push_back(pointer);
    const ValueId array = builder.produce(std::move(view), ir::Type::array(type.element, rank));
    checkPointer(context, array, name.empty() ? "a result" : fmt::format("'{}'", name), layout.alignment);
    Tensor tensor = whole(context, array);
    tensor.variable = role != ir::Role::Input;
    return layout.columnMajor ? reverseAxes(tensor) : tensor;
}

void checkWrittenOverlap(Context& context, const Values& written) {
    ir::Builder& builder = context.builder;
    const auto isStrided = [&](ValueId array) { return !context.function.stridesOf(array).empty(); };
    ValueId doubtful = builder.truth(false);
    for (size_t second = 0; second < written.size(); ++second) {
        const ValueId b = written[second];
        doubtful = builder.either(doubtful, builder.invert(hasNestedStrides(builder, b)));
        for (const ValueId a : std::span(written).first(second)) {
            const ValueId overlaps = arraysOverlap(builder, a, b);
            if (isStrided(a) || isStrided(b)) {
                doubtful = builder.either(doubtful, overlaps);
                continue;
            }
            context.check(builder.invert(overlaps), ir::Status::Argument,
                          fmt::format("'{}' and '{}' overlap, and both are written",
                                      context.function.definitionOf(a)->text, context.function.definitionOf(b)->text));
        }
    }
    if (doubtful != builder.truth(false)) {
        builder.when(doubtful, [&] { checkEachElement(context, written); });
    }
}

} // namespace arrayc::check
