#include "check/window.h"

#include <algorithm>

namespace arrayc::check {

using ir::Opcode;

namespace {

/// Evaluates only the arm that a constant condition chooses, so that common slices leave no dead code.
ValueId choose(ir::Builder& builder, ValueId condition, llvm::function_ref<ValueId()> yes,
               llvm::function_ref<ValueId()> no) {
    if (const std::optional<int64_t> constant = builder.function.integerOf(condition)) {
        return *constant != 0 ? yes() : no();
    }
    const ValueId first = yes();
    return builder.select(condition, first, no());
}

/// Wraps a bound of a slice, and clamps it to `lowest` or `highest` where given. A start is clamped only on the side
/// that the slice begins on, and a stop on the other: beyond the far side the slice is empty anyway.
ValueId wrapBound(Context& context, ValueId bound, ValueId extent, ValueId lowest, ValueId highest) {
    ir::Builder& builder = context.builder;
    const ValueId zero = builder.index(0);
    if (!builder.function.isConstant(bound) && highest && context.isAtMost(zero, bound) &&
        context.isAtMost(bound, highest)) {
        return bound;
    }
    return choose(
        builder, builder.less(bound, zero),
        [&] {
            const ValueId wrapped = builder.exactly(Opcode::Add, bound, extent);
            return lowest ? builder.max(wrapped, lowest) : wrapped;
        },
        [&] { return highest ? builder.min(bound, highest) : bound; });
}

void advance(ir::Builder& builder, Tensor& tensor, const Axis& axis, ValueId count) {
    if (axis.source >= 0) {
        ValueId& start = tensor.starts[axis.source];
        start = builder.exactly(Opcode::Add, start, builder.exactly(Opcode::Multiply, count, axis.step));
    }
}

void applySlice(Context& context, Tensor& result, const Axis& axis, const Subscript& item) {
    ir::Builder& builder = context.builder;
    if (!item.start && !item.stop && !item.step) {
        result.axes.push_back(axis);
        return;
    }
    const ValueId zero = builder.index(0);
    const ValueId before = builder.index(-1);
    const ValueId step = item.step ? item.step : builder.index(1);
    if (step == zero && !context.unreachable) {
        context.fail("the step of a slice cannot be 0");
    }
    context.check(builder.apply(Opcode::NotEqual, {step, zero}), ir::Status::Arithmetic, "the step of a slice is 0");
    const ValueId forwards = builder.less(zero, step);
    const ValueId start = choose(
        builder, forwards, [&] { return item.start ? wrapBound(context, item.start, axis.extent, zero, {}) : zero; },
        [&] {
            const ValueId last = builder.exactly(Opcode::Add, axis.extent, before);
            return item.start ? wrapBound(context, item.start, axis.extent, {}, last) : last;
        });
    const ValueId stop = choose(
        builder, forwards,
        [&] { return item.stop ? wrapBound(context, item.stop, axis.extent, {}, axis.extent) : axis.extent; },
        [&] { return item.stop ? wrapBound(context, item.stop, axis.extent, before, {}) : before; });
    advance(builder, result, axis, start);
    const ValueId count = builder.apply(Opcode::RangeCount, {start, stop, step});
    result.axes.push_back({context.same(count, axis.extent) ? axis.extent : count, axis.source,
                           builder.exactly(Opcode::Multiply, axis.step, step)});
}

/// Of an array that is known to fit in memory.
ValueId sizeOf(ir::Builder& builder, const Values& shape) {
    ValueId size = builder.index(1);
    for (const ValueId extent : shape) {
        size = builder.exactly(Opcode::Multiply, size, extent);
    }
    return size;
}

/// A second view of a dense input. It stands beside the first, among the arguments.
ValueId viewAsVector(ir::Function& function, ValueId input) {
    const ir::Op& view = *function.definitionOf(input);
    ir::Builder builder(function, ir::Function::body, view.span);
    const std::vector<ir::OpId>& ops = function[ir::Function::body].ops;
    ValueId vector;
    builder.insertAt(std::ranges::find(ops, function[input].definition) - ops.begin(), [&] {
        const Values operands = {sizeOf(builder, function.shapeOf(input)), view.operands.back()};
        vector = builder.produce({.code = Opcode::View, .operands = operands, .text = view.text},
                                 ir::Type::array(function.elementOf(input), 1));
    });
    return vector;
}

/// The elements of a window along one axis of its array.
struct Progression {
    ValueId start;
    ValueId step;
    ValueId count;
};

Progression progressionOf(ir::Builder& builder, const Tensor& window, size_t source) {
    for (const Axis& axis : window.axes) {
        if (std::cmp_equal(axis.source, source)) {
            return {window.starts[source], axis.step, axis.extent};
        }
    }
    return {window.starts[source], builder.index(1), builder.index(1)};
}

ValueId meet(ir::Builder& builder, const Progression& first, const Progression& second) {
    if (first.step == builder.index(1) && second.step == first.step) {
        const ValueId firstEnd = builder.add(first.start, first.count);
        const ValueId secondEnd = builder.add(second.start, second.count);
        return builder.less(builder.max(first.start, second.start), builder.min(firstEnd, secondEnd));
    }
    const std::array found = {ir::Accumulator{ir::Reducer::Or, builder.truth(false)}};
    return builder.loop(first.count, ir::Order::Independent, found, [&](ValueId index, const Values&) {
        const ValueId position = builder.add(first.start, builder.multiply(index, first.step));
        const ValueId distance = builder.subtract(position, second.start);
        const ValueId steps = builder.floorDivide(distance, second.step);
        const ValueId lands = builder.equal(builder.multiply(steps, second.step), distance);
        return Values{builder.both(lands, builder.apply(Opcode::InRange, {steps, second.count}))};
    })[0];
}

} // namespace

std::string describeAxis(size_t axis, std::string_view name) {
    return fmt::format("axis {} of '{}'", axis, Context::escape(name));
}

ValueId checkedPosition(Context& context, const Tensor& index, ValueId extent, bool mayCountFromEnd,
                        const std::string& where) {
    ir::Builder& builder = context.builder;
    const ValueId written = cast(context, index, {Element::I64}).value;
    ValueId position = written;
    if (mayCountFromEnd && ir::isSigned(index.element())) {
        position = choose(
            builder, builder.less(written, builder.index(0)),
            [&] { return builder.exactly(Opcode::Add, written, extent); }, [&] { return written; });
    }
    context.check(builder.apply(Opcode::InRange, {position, extent}), ir::Status::Index,
                  fmt::format("index {} is out of range for {} with size %d",
                              index.element() == Element::U64 ? "%u" : "%d", where),
                  {written, extent});
    return position;
}

Tensor subscript(Context& context, const Tensor& base, std::span<const Subscript> items, std::string_view name) {
    using Form = Subscript::Form;
    const auto count = [&](Form form) {
        return static_cast<size_t>(std::ranges::count(items, form, &Subscript::form));
    };
    const size_t consumed = count(Form::Index) + count(Form::Slice);
    if (consumed > base.rank() || base.rank() == 0) {
        context.fail(base.rank() == 0
                         ? fmt::format("cannot index a scalar of type {}", context.describe(base))
                         : fmt::format("{} indices are too many for {}", consumed, context.describe(base)));
    }
    if (count(Form::Ellipsis) > 1) {
        context.fail("an index can have only one '...'");
    }
    Tensor result = base;
    result.axes.clear();
    size_t next = 0;
    const auto keepAxes = [&](size_t end) {
        for (; next < end; ++next) {
            result.axes.push_back(base.axes[next]);
        }
    };
    for (const Subscript& item : items) {
        const At at(context, item.span);
        if (item.form == Form::NewAxis) {
            result = withNewAxis(context, result, result.rank());
        } else if (item.form == Form::Ellipsis) {
            keepAxes(next + base.rank() - consumed);
        } else if (item.form == Form::Slice) {
            applySlice(context, result, base.axes[next++], item);
        } else {
            const Axis& axis = base.axes[next];
            const bool isConstant = context.function.isConstant(item.index.value);
            advance(context.builder, result, axis,
                    checkedPosition(context, item.index, axis.extent, isConstant, describeAxis(next++, name)));
        }
    }
    keepAxes(base.rank());
    limitRank(context, result.rank());
    for (Axis& axis : result.axes) {
        axis.vacant = {};
    }
    if (!result.exact) {
        return result;
    }
    std::optional<std::vector<Exact>> elements = exactElements(context, result, result.shape());
    return elements ? weakIntegers(context, result.shape(), std::move(*elements)) : atRunTime(context, result);
}

Tensor permute(const Tensor& tensor, std::span<const size_t> order) {
    Tensor result = tensor;
    for (size_t axis = 0; axis < order.size(); ++axis) {
        result.axes[axis] = tensor.axes[order[axis]];
    }
    return result;
}

Tensor reverseAxes(Tensor tensor) {
    std::ranges::reverse(tensor.axes);
    return tensor;
}

Tensor withNewAxis(Context& context, Tensor tensor, size_t position) {
    const ValueId one = context.builder.index(1);
    tensor.axes.insert(tensor.axes.begin() + static_cast<ptrdiff_t>(position), Axis{.extent = one, .step = one});
    return tensor;
}

size_t resolveAxis(Context& context, int64_t axis, size_t rank) {
    const auto count = static_cast<int64_t>(rank);
    if (axis < -count || axis >= count) {
        context.fail(fmt::format("there is no axis {} in an array of rank {}", axis, rank));
    }
    return axis < 0 ? axis + count : axis;
}

bool coversArray(Context& context, const Tensor& window) {
    const Tensor all = whole(context, window.value);
    return window.starts == all.starts && window.shape() == all.shape();
}

bool isWholeArray(Context& context, const Tensor& window) {
    if (!context.function.typeOf(window.value).isArray || !coversArray(context, window)) {
        return false;
    }
    const auto alike = [](const Axis& left, const Axis& right) {
        return left.source == right.source && left.step == right.step;
    };
    return std::ranges::equal(window.axes, whole(context, window.value).axes, alike);
}

Tensor flattened(Context& context, const Tensor& tensor) {
    if (tensor.rank() == 1) {
        return tensor;
    }
    ir::Function& function = context.function;
    ir::Builder& builder = context.builder;
    const Values shape = tensor.shape();
    if (const std::optional<Values> constants = constantElements(context, tensor)) {
        const Values length = {builder.index(std::ssize(*constants))};
        return tensor.exact
                   ? weakIntegers(context, length, exactElements(context, tensor, shape).value_or(std::vector<Exact>{}))
                   : table(context, tensor.kind, length, *constants);
    }
    const ir::Op* view = function.definedBy(tensor.value, Opcode::View);
    if (view != nullptr && view->role == ir::Role::Input && function.stridesOf(tensor.value).empty() &&
        isWholeArray(context, tensor)) {
        return whole(context, viewAsVector(function, tensor.value));
    }
    context.limitExtent(builder.product(shape));
    const ValueId copy = builder.allocate(tensor.element(), {sizeOf(builder, shape)});
    builder.forEach(shape, [&](const Values& indices) {
        const ValueId position = builder.position(shape, indices, true);
        builder.store(copy, {position}, elementAt(context, tensor, indices));
    });
    return whole(context, copy, tensor.kind.weak);
}

ValueId overlap(Context& context, const Tensor& first, const Tensor& second) {
    ir::Builder& builder = context.builder;
    const ValueId firstSize = builder.product(first.shape());
    ValueId shared = builder.less(builder.index(0), builder.min(firstSize, builder.product(second.shape())));
    for (size_t source = 0; source < first.starts.size(); ++source) {
        shared = builder.both(
            shared, meet(builder, progressionOf(builder, first, source), progressionOf(builder, second, source)));
    }
    return shared;
}

} // namespace arrayc::check
