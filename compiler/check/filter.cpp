#include "check/filter.h"

#include "check/chunks.h"
#include "check/fold.h"
#include "check/window.h"

namespace arrayc::check {

using ir::Opcode;
using ir::Order;

namespace {

/// A running count gives each element that is kept its place.
ValueId compactByScan(Context& context, const Tensor& mask, Element element,
                      llvm::function_ref<ValueId(ValueId)> valueAt) {
    ir::Builder& builder = context.builder;
    const ValueId length = mask.axes[0].extent;
    const ValueId zero = builder.index(0);
    const ValueId one = builder.index(1);
    const Tensor keeps = map(context, {mask}, false, "count",
                             [&](const Values& kept) { return builder.convert(kept[0], Element::I64); });
    const Monoid sum = {
        {zero}, [&](const Values& left, const Values& right) { return Values{builder.add(left[0], right[0])}; }};
    const Tensor ends = scanAlong(context, sum, {keeps}, 0).front();
    const Values total = builder.branch(
        builder.less(zero, length), [&] { return Values{elementAt(context, ends, {builder.subtract(length, one)})}; },
        [&] { return Values{zero}; });
    const ValueId result = builder.allocate(element, {builder.min(builder.apply(Opcode::Size, total), length)});
    builder.forEach({length}, [&](const Values& position) {
        builder.when(elementAt(context, mask, position), [&] {
            const ValueId place = builder.subtract(elementAt(context, ends, position), one);
            builder.store(result, {place}, valueAt(position[0]));
        });
    });
    return result;
}

/// Counts what each chunk keeps, sums the counts to find where each starts, and then lets all of them write.
ValueId compact(Context& context, const Tensor& mask, Element element, llvm::function_ref<ValueId(ValueId)> valueAt) {
    if (context.isForGpu) {
        return compactByScan(context, mask, element, valueAt);
    }
    ir::Builder& builder = context.builder;
    const ValueId length = mask.axes[0].extent;
    const ValueId zero = builder.index(0);
    const Chunks chunks(builder, length);
    const auto keeps = [&](ValueId position) {
        return builder.convert(elementAt(context, mask, {position}), Element::I64);
    };

    const ValueId counts = chunks.allocate(Element::I64);
    builder.forEach({chunks.count()}, [&](const Values& chunk) {
        const std::array sum = {ir::Accumulator{ir::Reducer::Add, zero}};
        const Values kept =
            builder.loop(chunks.lengthOf(chunk[0]), Order::Independent, sum, [&](ValueId index, const Values&) {
                return Values{keeps(chunks.positionOf(chunk[0], index))};
            });
        builder.store(counts, chunk, kept[0]);
    });

    const ValueId starts = chunks.allocate(Element::I64);
    const Values total = builder.carry(chunks.count(), {zero}, [&](ValueId chunk, const Values& start) {
        builder.store(starts, {chunk}, start[0]);
        return Values{builder.add(start[0], builder.load(counts, {chunk}))};
    });

    // The minimum changes nothing, but shows that the result fits in any array as long as the mask.
    const ValueId result = builder.allocate(element, {builder.min(builder.apply(Opcode::Size, total), length)});
    builder.forEach({chunks.count()}, [&](const Values& chunk) {
        const ValueId start = builder.load(starts, chunk);
        const ValueId end = builder.add(start, builder.load(counts, chunk));
        // Each element is stored, and overwritten unless it is kept. That needs no branch, and stays within the chunk's
        // own places because the loop stops at the last one that is kept.
        builder.when(builder.less(start, end), [&] {
            const ir::OpId loop = builder.openLoop(Opcode::While, chunks.lengthOf(chunk[0]), Order::Sequential);
            const ValueId place = addAccumulator(context.function, loop, {.initial = start});
            builder.within(context.function[loop].body(), [&] {
                const ValueId position = chunks.positionOf(chunk[0], context.function.indexOf(context.function[loop]));
                builder.store(result, {place}, valueAt(position));
                const ValueId next = builder.add(place, keeps(position));
                context.function[builder.region].yields = {next, builder.less(next, end)};
            });
        });
    });
    return result;
}

} // namespace

Tensor filter(Context& context, const Tensor& source, const Tensor& mask) {
    const Tensor elements = flattened(context, source);
    const ValueId kept = compact(context, flattened(context, mask), source.element(),
                                 [&](ValueId position) { return elementAt(context, elements, {position}); });
    context.filtered[kept] = {source, mask};
    return whole(context, kept, source.kind.weak);
}

Tensor truePositions(Context& context, const Tensor& mask) {
    return whole(context, compact(context, mask, Element::I64, std::identity{}));
}

} // namespace arrayc::check
