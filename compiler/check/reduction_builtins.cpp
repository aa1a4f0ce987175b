#include "check/operators.h"
#include "check/reduction_source.h"
#include "check/window.h"

namespace arrayc::check {
namespace {

using ast::BinaryOperator;
using ir::Reducer;

ReductionSource sourceOf(Context& context, const Arguments& arguments, bool takesDdof = false) {
    const size_t count = arguments.generator ? 0 : 1;
    if (takesDdof) {
        arguments.expect(context, count, count, {"axis", "keepdims", "ddof"});
    } else {
        arguments.expect(context, count, count, {"axis", "keepdims"});
    }
    return {context, arguments};
}

void requireElements(Context& context, const Arguments& arguments, const ReductionSource& source) {
    context.check(context.builder.less(context.builder.index(0), source.count()), ir::Status::Shape,
                  fmt::format("'{}' needs at least one element", arguments.callee));
}

/// The reduction of a whole array of weak integers is one too.
std::optional<Tensor> reduceExactly(Context& context, const Arguments& arguments, Reducer reducer) {
    if (arguments.positional.size() != 1 || !arguments.named.empty() || !arguments.tensor(context, 0).exact) {
        return std::nullopt;
    }
    std::optional<Tensor> total;
    for (const Exact& number : *arguments.tensor(context, 0).exact) {
        const Tensor next = weakIntegers(context, {}, {number});
        if (!total) {
            total = next;
        } else if (reducer == Reducer::Min || reducer == Reducer::Max) {
            total = elementwiseExtreme(context, reducer == Reducer::Max, {*total, next});
        } else {
            total = applyBinary(context, reducer == Reducer::Add ? BinaryOperator::Add : BinaryOperator::Multiply,
                                *total, next);
        }
    }
    return total;
}

BuiltinFunction arithmetic(Reducer reducer) {
    return [reducer](Context& context, const Arguments& arguments) {
        ReductionSource source = sourceOf(context, arguments);
        if (const std::optional<Tensor> constant = reduceExactly(context, arguments, reducer)) {
            return *constant;
        }
        return source.finish(
            source.reduce(reducer, [&](const Tensor& elements) { return widened(context, elements); }));
    };
}

BuiltinFunction logical(Reducer reducer) {
    return [reducer](Context& context, const Arguments& arguments) {
        ReductionSource source = sourceOf(context, arguments);
        return source.finish(
            source.reduce(reducer, [&](const Tensor& elements) { return asTruth(context, elements); }));
    };
}

BuiltinFunction extreme(Reducer reducer) {
    return [reducer](Context& context, const Arguments& arguments) {
        if (arguments.positional.size() > 1) {
            arguments.expect(context, 2, SIZE_MAX);
            return elementwiseExtreme(context, reducer == Reducer::Max, arguments.tensors(context));
        }
        ReductionSource source = sourceOf(context, arguments);
        if (const std::optional<Tensor> constant = reduceExactly(context, arguments, reducer)) {
            return *constant;
        }
        const Tensor result = source.reduce(reducer, [&](const Tensor& elements) {
            requireReal(context, elements, arguments.callee);
            return elements;
        });
        requireElements(context, arguments, source);
        return source.finish(result);
    };
}

BuiltinFunction position(Reducer reducer) {
    return [reducer](Context& context, const Arguments& arguments) {
        if (const Arguments::Item* axis = arguments.option("axis");
            axis != nullptr && axis->value.as<Tuple>() != nullptr) {
            context.failAt(axis->span, fmt::format("'{}' takes one axis, not a tuple of them", arguments.callee));
        }
        ReductionSource source = sourceOf(context, arguments);
        const Tensor result = source.locate(reducer);
        requireElements(context, arguments, source);
        return source.finish(result);
    };
}

Tensor meanOf(Context& context, ReductionSource& source) {
    const Tensor total =
        source.reduce(Reducer::Add, [&](const Tensor& elements) { return asFloat(context, elements); });
    return applyBinary(context, BinaryOperator::Divide, total, scalar(context, source.count()));
}

Value mean(Context& context, const Arguments& arguments) {
    ReductionSource source = sourceOf(context, arguments);
    return source.finish(meanOf(context, source));
}

/// In two passes, so that a large mean costs no accuracy.
Tensor variance(Context& context, const Arguments& arguments) {
    ReductionSource source = sourceOf(context, arguments, true);
    const Tensor centre = meanOf(context, source);
    const Tensor squares = source.reduce(Reducer::Add, [&](const Tensor& elements) {
        const Tensor deviation = applyBinary(context, BinaryOperator::Subtract, elements, centre);
        return map(context, {deviation}, deviation.kind.weak, "combine", [&](const Values& one) {
            const auto [real, imaginary] = context.builder.parts(one[0]);
            const ValueId square = context.builder.multiply(real, real);
            return real == one[0] ? square
                                  : context.builder.add(square, context.builder.multiply(imaginary, imaginary));
        });
    });
    ValueId divisor = source.count();
    if (const Arguments::Item* ddof = arguments.option("ddof")) {
        const At at(context, ddof->span);
        divisor = context.extentFrom(context.builder.subtract(divisor, expectBound(context, ddof->value, "'ddof'")));
    }
    return source.finish(applyBinary(context, BinaryOperator::Divide, squares, scalar(context, divisor)));
}

Value standardDeviation(Context& context, const Arguments& arguments) {
    const Tensor squared = variance(context, arguments);
    return map(context, {squared}, squared.kind.weak, "combine",
               [&](const Values& one) { return context.builder.apply(ir::Opcode::Sqrt, one); });
}

} // namespace

void addReductionBuiltins(BuiltinTable& table) {
    table["sum"] = arithmetic(Reducer::Add);
    table["prod"] = arithmetic(Reducer::Multiply);
    table["any"] = logical(Reducer::Or);
    table["all"] = logical(Reducer::And);
    table["min"] = extreme(Reducer::Min);
    table["max"] = extreme(Reducer::Max);
    table["argmin"] = position(Reducer::ArgMin);
    table["argmax"] = position(Reducer::ArgMax);
    table["mean"] = mean;
    table["variance"] = variance;
    table["std"] = standardDeviation;
}

} // namespace arrayc::check
