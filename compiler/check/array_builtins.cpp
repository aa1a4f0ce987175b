// The builtins that make arrays, measure them or rearrange them, and the products.

#include "check/builtins.h"
#include "check/operators.h"
#include "check/range_ends.h"
#include "check/window.h"

namespace arrayc::check {
namespace {

using ir::Opcode;

BuiltinFunction filledWith(double number) {
    return [number](Context& context, const Arguments& arguments) {
        arguments.expect(context, 1, 1);
        const TypeValue type = arguments.type(context);
        return tabulate(context, type.shape, false,
                        [&](const Values&) { return context.builder.number(ir::Type::scalar(type.element), number); });
    };
}

Value full(Context& context, const Arguments& arguments) {
    arguments.expect(context, 2, 2);
    const TypeValue type = arguments.type(context);
    const At at(context, arguments.positional[1].span);
    const Tensor value = convertImplicitly(context, arguments.tensor(context, 1), type.element, "the elements");
    if (value.rank() == 0) {
        return tabulate(context, type.shape, false, [&](const Values&) { return value.value; });
    }
    const Tensor array = whole(context, context.builder.allocate(type.element, type.shape));
    write(context, array, value);
    return read(context, array);
}

Value eye(Context& context, const Arguments& arguments) {
    arguments.expect(context, 1, 1);
    const TypeValue type = arguments.type(context);
    if (type.shape.size() != 2) {
        context.fail("'eye' makes a matrix", "write it as in eye(f64[n, n])");
    }
    return tabulate(context, type.shape, false, [&](const Values& indices) {
        return context.builder.convert(context.builder.equal(indices[0], indices[1]), type.element);
    });
}

RangeEnd endOf(Context& context, const Arguments& arguments, size_t position) {
    const At at(context, arguments.positional[position].span);
    return expectRangeEnd(context, arguments.positional[position].value,
                          fmt::format("this argument of '{}'", arguments.callee));
}

Value arange(Context& context, const Arguments& arguments) {
    arguments.expect(context, 1, 2);
    ir::Builder& builder = context.builder;
    const size_t last = arguments.positional.size() - 1;
    const RangeEnd low = last == 1 ? endOf(context, arguments, 0) : RangeEnd{builder.index(0), builder.truth(false)};
    const ValueId count = countRange(context, low, endOf(context, arguments, last), builder.index(1));
    return tabulate(context, {count}, false,
                    [&](const Values& indices) { return builder.exactly(Opcode::Add, low.value, indices[0]); });
}

Value linspace(Context& context, const Arguments& arguments) {
    arguments.expect(context, 3, 3);
    ir::Builder& builder = context.builder;
    std::vector<Tensor> ends = {asFloat(context, arguments.tensor(context, 0)),
                                asFloat(context, arguments.tensor(context, 1))};
    if (ends[0].rank() + ends[1].rank() > 0) {
        context.fail("the ends of 'linspace' must be scalars");
    }
    const Kind kind = unify(context, ends);
    requireReal(context, ends[0], "linspace");
    const ValueId count = context.extentFrom(endOf(context, arguments, 2).value);
    const ValueId intervals = builder.max(builder.subtract(count, builder.index(1)), builder.index(1));
    const ValueId low = builder.convert(ends[0].value, Element::F64);
    const ValueId span = builder.subtract(builder.convert(ends[1].value, Element::F64), low);
    const ValueId step = builder.apply(Opcode::Divide, {span, builder.convert(intervals, Element::F64)});
    return tabulate(context, {count}, kind.weak, [&](const Values& indices) {
        const ValueId point = builder.add(builder.multiply(builder.convert(indices[0], Element::F64), step), low);
        return builder.select(builder.equal(indices[0], intervals), ends[1].value,
                              builder.convert(point, kind.element));
    });
}

Value length(Context& context, const Arguments& arguments) {
    arguments.expect(context, 1, 1);
    if (const auto* tuple = arguments.positional[0].value.as<Tuple>()) {
        return scalar(context, context.builder.index(static_cast<int64_t>(tuple->size())));
    }
    const Tensor array = arguments.tensor(context, 0);
    if (array.rank() == 0) {
        context.fail(fmt::format("a scalar of type {} has no length", context.describe(array)));
    }
    return scalar(context, array.axes[0].extent);
}

Value transpose(Context& context, const Arguments& arguments) {
    arguments.expect(context, 1, SIZE_MAX);
    const Tensor array = arguments.tensor(context, 0);
    if (arguments.positional.size() == 1) {
        return reverseAxes(array);
    }
    std::vector<size_t> order;
    for (const Arguments::Item& item : std::span(arguments.positional).subspan(1)) {
        const At at(context, item.span);
        const size_t axis = resolveAxis(context, expectConstant(context, item.value, "an axis"), array.rank());
        if (std::ranges::count(order, axis) > 0) {
            context.fail(fmt::format("axis {} is given twice", axis));
        }
        order.push_back(axis);
    }
    if (order.size() != array.rank()) {
        context.fail(
            fmt::format("'transpose' needs all {} axes of {}, or none", array.rank(), context.describe(array)));
    }
    return permute(array, order);
}

Value outer(Context& context, const Arguments& arguments) {
    arguments.expect(context, 2, 2);
    const std::vector<Tensor> vectors = arguments.tensors(context);
    if (vectors[0].rank() != 1 || vectors[1].rank() != 1) {
        context.fail(fmt::format("'outer' takes two vectors, not {} and {}", context.describe(vectors[0]),
                                 context.describe(vectors[1])));
    }
    return applyBinary(context, ast::BinaryOperator::Multiply, withNewAxis(context, vectors[0], 1), vectors[1]);
}

std::optional<Tensor> constantLiteral(Context& context, const std::vector<Tensor>& items, const Values& shape) {
    Values constants;
    std::vector<Exact> exact;
    for (const Tensor& item : items) {
        const std::optional<Values> elements = constantElements(context, item);
        if (!elements) {
            return std::nullopt;
        }
        constants.insert(constants.end(), elements->begin(), elements->end());
        if (item.exact) {
            const std::vector<Exact> numbers =
                exactElements(context, item, item.shape()).value_or(std::vector<Exact>{});
            exact.insert(exact.end(), numbers.begin(), numbers.end());
        }
    }
    return items[0].exact ? weakIntegers(context, shape, exact) : table(context, items[0].kind, shape, constants);
}

} // namespace

Tensor arrayLiteral(Context& context, std::vector<Tensor> items) {
    const Kind kind = unify(context, items);
    Values shape = items[0].shape();
    for (const Tensor& item : items) {
        const auto problem = [&] {
            return fmt::format("the items of an array differ in shape: {} and {}", context.describe(items[0]),
                               context.describe(item));
        };
        if (item.rank() != shape.size()) {
            context.fail(problem());
        }
        for (size_t axis = 0; axis < shape.size(); ++axis) {
            requireEqual(context, shape[axis], item.axes[axis].extent, axis, problem);
        }
    }
    ir::Builder& builder = context.builder;
    shape.insert(shape.begin(), builder.index(static_cast<int64_t>(items.size())));
    limitRank(context, shape.size());
    if (const std::optional<Tensor> constant = constantLiteral(context, items, shape)) {
        return *constant;
    }
    const Tensor array = whole(context, builder.allocate(kind.element, shape), kind.weak);
    for (size_t position = 0; position < items.size(); ++position) {
        const Subscript row = {.form = Subscript::Form::Index,
                               .index = scalar(context, builder.index(static_cast<int64_t>(position)))};
        write(context, subscript(context, array, std::array{row}, ""), items[position]);
    }
    return array;
}

Tensor matrixProduct(Context& context, const Tensor& left, const Tensor& right) {
    const auto problem = [&] {
        return fmt::format("cannot take the product of {} and {}", context.describe(left), context.describe(right));
    };
    if (left.rank() == 0 || right.rank() == 0) {
        context.fail(problem(), "multiply by a scalar with *");
    }
    std::vector<Tensor> sides = {left.rank() == 1 ? withNewAxis(context, left, 0) : left,
                                 right.rank() == 1 ? withNewAxis(context, right, 1) : right};
    const Kind kind = unify(context, sides);
    if (kind.element == Element::Bool) {
        context.fail(problem(), "convert one of the bool arrays with i64(...)");
    }
    sides = {atRunTime(context, sides[0]), atRunTime(context, sides[1])};
    const Values a = sides[0].shape();
    const Values b = sides[1].shape();
    requireEqual(context, a.back(), b[b.size() - 2], left.rank() - 1, problem);
    const std::array batches = {Values(a.begin(), a.end() - 2), Values(b.begin(), b.end() - 2)};
    Values shape = broadcastShapes(context, batches, "multiply batches of");
    const size_t batchRank = shape.size();
    if (left.rank() > 1) {
        shape.push_back(a[a.size() - 2]);
    }
    if (right.rank() > 1) {
        shape.push_back(b.back());
    }
    ir::Builder& builder = context.builder;
    return tabulate(context, shape, kind.weak && ir::isInexact(kind.element), [&](const Values& indices) {
        Nest nest(context);
        const ValueId inner = nest.addLoop(a.back());
        const auto at = [&](const Tensor& side, ValueId row, ValueId column) {
            Values own(indices.begin(), indices.begin() + static_cast<ptrdiff_t>(batchRank));
            own.insert(own.end(), {row, column});
            return broadcastElementAt(context, side, own);
        };
        const ValueId first = at(sides[0], left.rank() > 1 ? indices[batchRank] : inner, inner);
        const ValueId second = at(sides[1], inner, right.rank() > 1 ? indices.back() : inner);
        const ValueId zero = builder.number(ir::Type::scalar(kind.element), 0);
        const ValueId total = nest.reduce(ir::Reducer::Add, zero, builder.multiply(first, second));
        nest.close();
        return total;
    });
}

void addArrayBuiltins(BuiltinTable& table) {
    table["zeros"] = filledWith(0);
    table["ones"] = filledWith(1);
    table["full"] = full;
    table["eye"] = eye;
    table["arange"] = arange;
    table["linspace"] = linspace;
    table["len"] = length;
    table["transpose"] = transpose;
    table["outer"] = outer;
}

} // namespace arrayc::check
