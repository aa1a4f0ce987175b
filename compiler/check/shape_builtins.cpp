// The builtins that give elements other places: reshape, concat, stack, roll and pad.

#include "check/builtins.h"
#include "check/window.h"

#include <fmt/format.h>

#include <algorithm>

namespace arrayc::check {

using ir::Opcode;

namespace {

/// The positional arguments from `first` on. As in NumPy, they may come as one tuple.
Arguments spread(const Arguments& arguments, size_t first) {
    Arguments items = {.callee = arguments.callee};
    for (const auto& [value, span] : std::span(arguments.positional).subspan(first)) {
        for (const Value& item : arguments.positional.size() == first + 1 ? itemsOf(value) : Tuple(1, value)) {
            items.positional.push_back({item, span});
        }
    }
    return items;
}

/// Computes only the arm that is chosen.
ValueId branchOn(Context& context, ValueId condition, llvm::function_ref<ValueId()> yes,
                 llvm::function_ref<ValueId()> no) {
    if (const std::optional<int64_t> constant = context.function.integerOf(condition)) {
        return *constant != 0 ? yes() : no();
    }
    return context.builder.branch(condition, [&] { return Values{yes()}; }, [&] { return Values{no()}; })[0];
}

/// The extents that `reshape` is given, with the one that is -1 worked out from `size`.
Values extentsFor(Context& context, const Arguments& extents, ValueId size, const std::string& described) {
    ir::Builder& builder = context.builder;
    Values shape;
    std::optional<size_t> unknown;
    for (size_t axis = 0; axis < extents.positional.size(); ++axis) {
        const At at(context, extents.positional[axis].span);
        const ValueId extent = expectBound(context, extents.positional[axis].value, "an extent");
        const bool isUnknown = extent == builder.index(-1) && !unknown;
        if (!isUnknown && context.function.integerOf(extent).value_or(0) < 0) {
            context.fail("one extent of 'reshape' may be -1, and the others cannot be negative");
        }
        unknown = isUnknown ? axis : unknown;
        shape.push_back(isUnknown ? builder.index(1) : extent);
        context.check(builder.atMost(builder.index(0), shape.back()), ir::Status::Shape,
                      "'reshape' cannot give the negative extent %d", {extent});
        shape.back() = context.extentFrom(shape.back());
    }
    const ValueId given = builder.product(shape);
    ValueId fits = builder.equal(given, size);
    if (unknown) {
        shape[*unknown] = context.extentFrom(builder.floorDivide(size, given));
        fits = builder.both(builder.less(builder.index(0), given), builder.equal(builder.product(shape), size));
    }
    if (fits == builder.truth(false) && !context.unreachable) {
        context.fail(fmt::format("cannot reshape {}: these extents do not hold its {} elements", described,
                                 context.function.integerOf(size).value_or(0)));
    }
    context.check(fits, ir::Status::Shape,
                  unknown ? "cannot reshape %d elements into parts of %d" : "cannot reshape %d elements into %d",
                  {size, given});
    return shape;
}

/// The same elements with no copy, if each axis becomes one or more of the new ones. The sizes have been checked to be
/// equal, so the last axis needs no proof that it becomes all that are left.
std::optional<Tensor> withSplitAxes(Context& context, const Tensor& array, const Values& shape) {
    ir::Builder& builder = context.builder;
    if (array.rank() < 2 || context.function.constantSizeOf(array.shape()) || array.exact) {
        return std::nullopt;
    }
    std::vector<size_t> ends;
    size_t next = 0;
    for (const Axis& axis : std::span(array.axes).first(array.rank() - 1)) {
        ValueId product = builder.index(1);
        do {
            if (next == shape.size()) {
                return std::nullopt;
            }
            product = builder.multiply(product, shape[next++]);
        } while (!context.same(product, axis.extent));
        ends.push_back(next);
    }
    if (next == shape.size()) {
        return std::nullopt;
    }
    ends.push_back(shape.size());
    return tabulate(context, shape, array.kind.weak, [&](const Values& indices) {
        Values joined;
        ptrdiff_t begin = 0;
        for (const size_t end : ends) {
            const auto group = [&](const Values& all) {
                return Values(all.begin() + begin, all.begin() + static_cast<ptrdiff_t>(end));
            };
            joined.push_back(builder.position(group(shape), group(indices), true));
            begin = static_cast<ptrdiff_t>(end);
        }
        return elementAt(context, array, joined);
    });
}

Value reshape(Context& context, const Arguments& arguments) {
    arguments.expect(context, 2, SIZE_MAX);
    const Tensor array = arguments.tensor(context, 0);
    const Arguments extents = spread(arguments, 1);
    limitRank(context, extents.positional.size());
    const ValueId size = context.builder.product(array.shape());
    const Values shape = extentsFor(context, extents, size, context.describe(array));
    if (const std::optional<Tensor> split = withSplitAxes(context, array, shape)) {
        return *split;
    }
    Tensor result = flattened(context, array);
    Axis along = result.axes[0];
    // Weak integers can only be computed with while their shape is constant.
    if (!context.function.constantSizeOf(shape)) {
        result = atRunTime(context, result);
    }
    result.axes.resize(shape.size());
    for (size_t axis = shape.size(); axis-- > 0;) {
        result.axes[axis] = {shape[axis], along.source, along.step};
        along.step = context.builder.exactly(Opcode::Multiply, along.step, shape[axis]);
    }
    return shape.empty() ? rearrange(context, result, {},
                                     [&](const Tensor& one, const Values&) { return elementAt(context, one, {}); })
                         : result;
}

/// Nothing unless all pieces are weak integers, and the shape is constant.
std::optional<Tensor> joinConstants(Context& context, const std::vector<Tensor>& pieces, size_t along,
                                    const Values& shape) {
    if (pieces[0].exact) {
        limitElements(context, shape);
    }
    std::vector<std::vector<Exact>> elements;
    for (const Tensor& piece : pieces) {
        auto own = piece.exact ? exactElements(context, piece, piece.shape()) : std::nullopt;
        if (!own) {
            return std::nullopt;
        }
        elements.push_back(std::move(*own));
    }
    const auto rows =
        std::ssize(allIndices(context, Values(shape.begin(), shape.begin() + static_cast<ptrdiff_t>(along))));
    std::vector<Exact> joined;
    for (ptrdiff_t row = 0; row < rows; ++row) {
        for (const std::vector<Exact>& own : elements) {
            const ptrdiff_t length = std::ssize(own) / rows;
            joined.insert(joined.end(), own.begin() + row * length, own.begin() + (row + 1) * length);
        }
    }
    return weakIntegers(context, shape, std::move(joined));
}

/// The pieces have one rank.
Tensor join(Context& context, const std::string& callee, std::vector<Tensor> pieces, size_t along) {
    ir::Builder& builder = context.builder;
    unify(context, pieces);
    Values shape = pieces[0].shape();
    Values starts = {builder.index(0)};
    for (const Tensor& piece : pieces) {
        for (size_t axis = 0; axis < shape.size(); ++axis) {
            if (axis != along) {
                requireEqual(context, shape[axis], piece.axes[axis].extent, axis, [&] {
                    return fmt::format("cannot {} {} and {}", callee, context.describe(pieces[0]),
                                       context.describe(piece));
                });
            }
        }
        context.limitExtent(piece.axes[along].extent);
        context.limitExtent(starts.back());
        starts.push_back(builder.exactly(Opcode::Add, starts.back(), piece.axes[along].extent));
    }
    shape[along] = starts.back();
    if (const std::optional<Tensor> constant = joinConstants(context, pieces, along, shape)) {
        return *constant;
    }
    const Tensor result =
        whole(context, builder.allocate(pieces[0].element(), shape), pieces[0].kind.weak && !pieces[0].exact);
    for (size_t position = 0; position < pieces.size(); ++position) {
        Tensor piece = atRunTime(context, pieces[position]);
        Tensor part = result;
        part.starts[along] = starts[position];
        part.axes[along].extent = piece.axes[along].extent;
        for (size_t axis = 0; axis < shape.size(); ++axis) {
            piece.axes[axis].extent = part.axes[axis].extent;
        }
        write(context, part, piece);
    }
    return result;
}

std::vector<Tensor> piecesOf(Context& context, const Arguments& arguments) {
    arguments.expect(context, 1, SIZE_MAX, {"axis"});
    const std::vector<Tensor> pieces = spread(arguments, 0).tensors(context);
    if (pieces.empty() || (arguments.positional.size() == 1 && arguments.positional[0].value.as<Tuple>() == nullptr)) {
        context.fail(fmt::format("'{}' takes each of its pieces as an argument", arguments.callee),
                     fmt::format("write it as in {}(a, b)", arguments.callee));
    }
    for (const Tensor& piece : pieces) {
        if (piece.rank() != pieces[0].rank()) {
            context.fail(fmt::format("cannot {} {} and {}: their ranks differ", arguments.callee,
                                     context.describe(pieces[0]), context.describe(piece)),
                         std::min(piece.rank(), pieces[0].rank()) == 0 ? "make a vector of a scalar with [v]" : "");
        }
    }
    return pieces;
}

Value concat(Context& context, const Arguments& arguments) {
    const std::vector<Tensor> pieces = piecesOf(context, arguments);
    return join(context, "concat", pieces, arguments.axis(context, pieces[0].rank()));
}

Value stack(Context& context, const Arguments& arguments) {
    std::vector<Tensor> pieces = piecesOf(context, arguments);
    limitRank(context, pieces[0].rank() + 1);
    const size_t axis = arguments.axis(context, pieces[0].rank() + 1);
    if (axis == 0) {
        return arrayLiteral(context, pieces);
    }
    for (Tensor& piece : pieces) {
        piece = withNewAxis(context, piece, axis);
    }
    return join(context, "stack", pieces, axis);
}

// Along the last axis, which vectors follow, a branch leaves two contiguous loads where a select would gather.
Value roll(Context& context, const Arguments& arguments) {
    arguments.expect(context, 2, 2, {"axis"});
    ir::Builder& builder = context.builder;
    const Tensor array = arguments.tensor(context, 0);
    const size_t axis = arguments.axis(context, array.rank());
    const ValueId extent = array.axes[axis].extent;
    const ValueId given = arguments.integer(context, 1);
    const Element wide = arguments.tensor(context, 1).element() == Element::U64 ? Element::U64 : Element::I64;
    const ValueId shift = builder.convert(
        builder.apply(Opcode::Modulo, {builder.convert(given, wide), builder.convert(extent, wide)}), Element::I64);
    return rearrange(context, array, array.shape(), [&](const Tensor& source, Values indices) {
        const auto elementFrom = [&](ValueId position) {
            indices[axis] = position;
            return elementAt(context, source, indices);
        };
        const ValueId wraps = builder.less(indices[axis], shift);
        const ValueId direct = builder.exactly(Opcode::Subtract, indices[axis], shift);
        const ValueId wrapped = builder.exactly(Opcode::Add, direct, extent);
        if (axis + 1 < array.rank()) {
            return elementFrom(builder.select(wraps, wrapped, direct));
        }
        return branchOn(context, wraps, [&] { return elementFrom(wrapped); }, [&] { return elementFrom(direct); });
    });
}

/// In the order of `pad`'s choices.
enum class Padding : uint8_t { Constant, Edge, Reflect, Wrap };

/// The position within `extent` that stands for one that may be outside, by at most `width`.
ValueId foldBack(ir::Builder& builder, Padding mode, ValueId position, ValueId extent, ValueId width) {
    const ValueId last = builder.subtract(extent, builder.index(1));
    if (mode == Padding::Edge) {
        return builder.max(builder.min(position, last), builder.index(0));
    }
    if (mode == Padding::Wrap) {
        return builder.apply(Opcode::Modulo, {position, extent});
    }
    const ValueId period = builder.max(builder.add(last, last), builder.index(1));
    const ValueId phase = builder.apply(Opcode::Modulo, {position, period});
    // The clamps change nothing. They show that only nearby elements are read, so that those can be made in strips.
    const ValueId reach = builder.exactly(Opcode::Add, width, width);
    const ValueId reflected = builder.min(phase, builder.subtract(period, phase));
    return builder.min(builder.max(reflected, builder.exactly(Opcode::Subtract, position, reach)),
                       builder.exactly(Opcode::Add, position, reach));
}

/// What goes before and after each padded axis: one width, or a pair.
std::array<ValueId, 2> widthsOf(Context& context, const Arguments& arguments) {
    const Arguments given = spread(arguments, 1);
    const At at(context, arguments.positional[1].span);
    if (given.positional.empty() || given.positional.size() > 2 || given.positional[0].value.as<Tuple>() != nullptr) {
        context.fail("the width of 'pad' is one integer, or a pair for before and after",
                     "for other widths on another axis, pad again with axis=");
    }
    std::array<ValueId, 2> widths;
    for (const size_t side : {0U, 1U}) {
        const ValueId width =
            expectBound(context, given.positional[side % given.positional.size()].value, "the width of 'pad'");
        if (context.function.integerOf(width).value_or(0) < 0 && !context.unreachable) {
            context.fail("the width of 'pad' cannot be negative");
        }
        context.check(context.builder.atMost(context.builder.index(0), width), ir::Status::Shape,
                      "the width of 'pad' is %d, which is negative", {width});
        context.limitExtent(width);
        widths[side] = width;
    }
    return widths;
}

/// Gives the value that `pad` fills with, and leaves the array with that type.
ValueId fillerOf(Context& context, const Arguments& arguments, Padding mode, Tensor& array) {
    const Arguments::Item* given = arguments.option("value");
    if (given == nullptr) {
        return context.builder.number(ir::Type::scalar(array.element()), 0);
    }
    const At at(context, given->span);
    const Tensor value = expectTensor(context, given->value, "the value");
    if (mode != Padding::Constant || value.rank() > 0) {
        context.fail(R"('value' must be a scalar, and goes only with mode="constant")");
    }
    if (array.kind.weak) {
        array = cast(context, array, commonKind(context, std::array{array, value}));
    }
    return convertImplicitly(context, value, array.element(), "the padding").value;
}

Value pad(Context& context, const Arguments& arguments) {
    arguments.expect(context, 2, 2, {"mode", "value", "axis"});
    ir::Builder& builder = context.builder;
    Tensor array = arguments.tensor(context, 0);
    const auto mode = static_cast<Padding>(arguments.choice(context, "mode", {"constant", "edge", "reflect", "wrap"}));
    const std::array<ValueId, 2> widths = widthsOf(context, arguments);
    const ValueId filler = fillerOf(context, arguments, mode, array);
    const std::vector<bool> padded = arguments.axes(context, array.rank());
    const ValueId added = builder.exactly(Opcode::Add, widths[0], widths[1]);
    const ValueId widest = builder.max(widths[0], widths[1]);
    const Values extents = array.shape();
    Values shape = extents;
    for (size_t axis = 0; axis < shape.size(); ++axis) {
        if (!padded[axis]) {
            continue;
        }
        if (mode != Padding::Constant) {
            context.check(
                builder.either(builder.less(builder.index(0), extents[axis]), builder.equal(added, builder.index(0))),
                ir::Status::Shape, fmt::format("axis {} is empty, so it can only be padded with a constant", axis));
        }
        context.limitExtent(extents[axis]);
        shape[axis] = context.extentFrom(builder.exactly(Opcode::Add, extents[axis], added));
    }
    return rearrange(context, array, shape, [&](const Tensor& source, Values indices) {
        ValueId inside = builder.truth(true);
        Values folded = indices;
        for (size_t axis = 0; axis < shape.size(); ++axis) {
            if (padded[axis]) {
                indices[axis] = builder.exactly(Opcode::Subtract, indices[axis], widths[0]);
                inside = builder.both(inside, builder.apply(Opcode::InRange, {indices[axis], extents[axis]}));
            }
        }
        const auto outside = [&] {
            for (size_t axis = 0; axis < shape.size() && mode != Padding::Constant; ++axis) {
                folded[axis] =
                    padded[axis] ? foldBack(builder, mode, indices[axis], extents[axis], widest) : indices[axis];
            }
            return mode == Padding::Constant ? filler : elementAt(context, source, folded);
        };
        if (mode == Padding::Edge) {
            return outside();
        }
        return branchOn(context, inside, [&] { return elementAt(context, source, indices); }, outside);
    });
}

} // namespace

void addShapeBuiltins(BuiltinTable& table) {
    table["reshape"] = reshape;
    table["concat"] = concat;
    table["stack"] = stack;
    table["roll"] = roll;
    table["pad"] = pad;
}

} // namespace arrayc::check
