#include "check/reduction_source.h"

#include "check/window.h"

namespace arrayc::check {

using ir::Reducer;

namespace {

/// The totals of an array with up to this many elements stay in registers, as in a sum of forces or of 3 by 3 matrices.
constexpr int64_t mostSeparateTotals = 9;

/// A sum starts from 0.0, not from its identity -0.0, as NumPy's does.
ValueId seedOf(Context& context, Reducer reducer, Element element) {
    const ir::Type type = ir::Type::scalar(element);
    return reducer == Reducer::Add ? context.builder.number(type, 0) : context.builder.identity(reducer, type);
}

ValueId bestPosition(Context& context, Nest& nest, Reducer reducer, ValueId element, ValueId position) {
    requireReal(context, scalar(context, element), reducer == Reducer::ArgMin ? "argmin" : "argmax");
    const std::array accumulators = {
        ir::Accumulator{reducer, seedOf(context, reducer, context.function.elementOf(element))},
        ir::Accumulator{Reducer::Position, seedOf(context, Reducer::Position, Element::I64)}};
    return nest.reduce(accumulators, {element, position})[1];
}

} // namespace

ReductionSource::ReductionSource(Context& context, const Arguments& arguments)
    : context(context), arguments(arguments) {
    const Arguments::Item* axis = arguments.option("axis");
    const Arguments::Item* keep = arguments.option("keepdims");
    if (arguments.generator) {
        if (axis != nullptr || keep != nullptr) {
            context.failAt((axis != nullptr ? axis : keep)->span, "a generator has no axes",
                           "make an array of it: [... for i in 0..n]");
        }
        return;
    }
    array = arguments.tensor(context, 0);
    reduced = arguments.axes(context, array.rank());
    if (keep != nullptr) {
        const At at(context, keep->span);
        const ValueId truth = expectCondition(context, keep->value);
        if (!context.function.isConstant(truth)) {
            context.fail("'keepdims' must be a constant");
        }
        keepAxes = truth == context.builder.truth(true);
    }
    Values extents;
    for (size_t position = 0; position < array.rank(); ++position) {
        extents.push_back(reduced[position] ? array.axes[position].extent : context.builder.index(1));
    }
    elementCount = context.builder.product(extents);
}

Tensor ReductionSource::alongAxes(const Tensor& operand, bool weak,
                                  llvm::function_ref<ValueId(Nest&, ValueId, ValueId)> element) {
    ir::Builder& builder = context.builder;
    Values kept;
    for (size_t axis = 0; axis < reduced.size(); ++axis) {
        if (!reduced[axis]) {
            kept.push_back(operand.axes[axis].extent);
        }
    }
    const Tensor result = tabulate(context, kept, weak, [&](const Values& outer) {
        Nest nest(context);
        // So that the nest has a loop even if no axis is reduced.
        nest.addLoop(builder.index(1));
        Values indices;
        ValueId position = builder.index(0);
        auto next = outer.begin();
        for (size_t axis = 0; axis < reduced.size(); ++axis) {
            const ValueId extent = operand.axes[axis].extent;
            indices.push_back(reduced[axis] ? nest.addLoop(extent) : *next++);
            position = reduced[axis] ? builder.add(builder.multiply(position, extent), indices.back()) : position;
        }
        const ValueId value = element(nest, elementAt(context, operand, indices), position);
        nest.close();
        return value;
    });
    return withReducedAxes(result);
}

Tensor ReductionSource::withReducedAxes(Tensor result) const {
    for (size_t axis = 0; axis < reduced.size() && result.rank() > 0; ++axis) {
        result = reduced[axis] ? withNewAxis(context, result, axis) : result;
    }
    return result;
}

Generated ReductionSource::generate(Nest& nest) {
    Generated generated = arguments.generator(nest);
    if (elementCount && nest.hasEffects()) {
        context.fail(fmt::format("'{}' runs its generator twice, so that cannot print, assert or change a variable",
                                 arguments.callee),
                     "make an array of it: [... for i in 0..n]");
    }
    nest.keepOrderOfEffects();
    generated.element = atRunTime(context, expectTensor(context, generated.element, "the element of a generator"));
    elementCount = nest.reduce(Reducer::Add, context.builder.index(0), context.builder.index(1));
    return generated;
}

/// The filtered array is then left without a use, unless something else has one.
Tensor ReductionSource::reduceFiltered(const Filtered& filtered, Reducer reducer, Transform transform,
                                       ValueId initial) {
    const Tensor operand = transform(filtered.source);
    Nest nest(context);
    Values indices;
    for (const ValueId extent : operand.shape()) {
        indices.push_back(nest.addLoop(extent));
    }
    const ValueId element = elementAt(context, operand, indices);
    nest.addFilter(elementAt(context, filtered.mask, indices));
    const ValueId result =
        nest.reduce(reducer, initial ? initial : seedOf(context, reducer, operand.element()), element);
    nest.close();
    return scalar(operand.kind, result);
}

Tensor ReductionSource::reduce(Reducer reducer, Transform transform, ValueId initial) {
    if (const auto found = context.filtered.find(array.value);
        found != context.filtered.end() && isWholeArray(context, array) && reduced[0]) {
        Filtered filtered = found->second;
        filtered.source.kind = array.kind;
        return reduceFiltered(filtered, reducer, transform, initial);
    }
    if (!arguments.generator) {
        const Tensor operand = transform(atRunTime(context, array));
        const ValueId seed = initial ? initial : seedOf(context, reducer, operand.element());
        return alongAxes(operand, operand.kind.weak,
                         [&](Nest& nest, ValueId element, ValueId) { return nest.reduce(reducer, seed, element); });
    }
    Nest nest(context);
    const Tensor element = transform(*generate(nest).element.as<Tensor>());
    if (element.rank() > 0) {
        const int64_t size = context.function.constantSizeOf(element.shape()).value_or(0);
        if (size > 0 && size <= mostSeparateTotals) {
            return reduceEachElement(nest, reducer, element);
        }
        return nest.isShort() ? reduceFewArrays(nest, reducer, element) : reduceGeneratedArrays(nest, reducer, element);
    }
    const ValueId result = nest.reduce(reducer, seedOf(context, reducer, element.element()), element.value);
    nest.close();
    return scalar(element.kind, result);
}

Tensor ReductionSource::reduceEachElement(Nest& nest, Reducer reducer, const Tensor& element) {
    ir::Builder& builder = context.builder;
    const Values shape = element.shape();
    const std::vector<Values> positions = allIndices(context, shape);
    const ValueId seed = seedOf(context, reducer, element.element());
    Values totals;
    for (const Values& indices : positions) {
        totals.push_back(nest.reduce(reducer, seed, elementAt(context, element, indices)));
    }
    nest.close();
    const ValueId result = builder.allocate(element.element(), shape);
    for (size_t slot = 0; slot < totals.size(); ++slot) {
        builder.store(result, positions[slot], totals[slot]);
    }
    return whole(context, result, element.kind.weak);
}

/// As if the terms were written out with operators between them, so that they fuse into one pass.
Tensor ReductionSource::reduceFewArrays(Nest& nest, Reducer reducer, const Tensor& element) {
    const Values shape = Tensor{.axes = nest.commonAxes(element)}.shape();
    const Tensor term = tabulate(context, shape, element.kind.weak,
                                 [&](const Values& indices) { return elementAt(context, element, indices); });
    const Values terms = nest.writeOut(term.value);
    return tabulate(context, shape, element.kind.weak, [&](const Values& indices) {
        ValueId total = seedOf(context, reducer, element.element());
        for (const ValueId each : terms) {
            total = context.builder.combine(reducer, total, context.builder.load(each, indices));
        }
        return total;
    });
}

Tensor ReductionSource::reduceGeneratedArrays(Nest& nest, Reducer reducer, const Tensor& element) {
    // Arrays are not summed in blocks; a wider total keeps a long sum of f32 as accurate.
    const bool widens = reducer == Reducer::Add && partOf(element.element()) == Element::F32;
    const Kind kind = !widens ? element.kind : Kind{ir::isComplex(element.element()) ? Element::C128 : Element::F64};
    const Tensor common = {.axes = nest.commonAxes(element)};
    Tensor total;
    nest.before([&] {
        total = whole(context, context.builder.allocate(kind.element, common.shape()), kind.weak);
        write(context, total, scalar(kind, seedOf(context, reducer, kind.element)));
    });
    Tensor term = cast(context, element, kind);
    for (size_t axis = 0; axis < term.rank(); ++axis) {
        term.axes[axis].extent = common.axes[axis].extent;
    }
    write(context, total, term, reducer);
    nest.close();
    Tensor result = cast(context, total, element.kind);
    result.filler = seedOf(context, reducer, element.element());
    for (size_t axis = 0; axis < result.rank(); ++axis) {
        result.axes[axis].vacant = common.axes[axis].vacant;
    }
    return result;
}

Tensor ReductionSource::locate(Reducer reducer) {
    if (!arguments.generator) {
        return alongAxes(atRunTime(context, array), false, [&](Nest& nest, ValueId element, ValueId position) {
            return bestPosition(context, nest, reducer, element, position);
        });
    }
    Nest nest(context);
    const Generated generated = generate(nest);
    const Tensor& element = *generated.element.as<Tensor>();
    if (!generated.index || element.rank() > 0) {
        context.fail(fmt::format("the generator of '{}' must have one range and scalar elements", arguments.callee));
    }
    const ValueId position = bestPosition(context, nest, reducer, element.value, generated.index);
    nest.close();
    return scalar(context, context.builder.add(generated.low, context.builder.multiply(position, generated.step)));
}

Tensor ReductionSource::finish(Tensor result) const {
    if (keepAxes && result.rank() == 0) {
        const ValueId value = result.value;
        return tabulate(context, Values(reduced.size(), context.builder.index(1)), result.kind.weak,
                        [&](const Values&) { return value; });
    }
    for (size_t axis = reduced.size(); axis-- > 0 && !keepAxes && result.rank() > 0;) {
        if (reduced[axis]) {
            result.axes.erase(result.axes.begin() + static_cast<ptrdiff_t>(axis));
        }
    }
    return result;
}

} // namespace arrayc::check
