// Sorting and searching.

#include "check/builtins.h"
#include "check/filter.h"
#include "check/operators.h"

#include <fmt/format.h>

namespace arrayc::check {

namespace {

Tensor sortable(Context& context, const Arguments& arguments) {
    if (const Arguments::Item* axis = arguments.option("axis")) {
        context.failAt(axis->span, fmt::format("'{}' works on the last axis", arguments.callee),
                       fmt::format("for the columns of a matrix, write {}(a.T).T", arguments.callee));
    }
    arguments.expect(context, 1, 1);
    const Tensor operand = atRunTime(context, arguments.tensor(context, 0));
    requireReal(context, operand, arguments.callee);
    if (operand.rank() == 0) {
        context.fail(fmt::format("'{}' needs an array, not a scalar", arguments.callee));
    }
    return operand;
}

/// Runs `op` on a copy of the array.
Tensor sortCopy(Context& context, const Tensor& array, ir::Op op) {
    const Values shape = array.shape();
    const Tensor copy = whole(context, context.builder.allocate(array.element(), shape), array.kind.weak);
    write(context, copy, array);
    op.operands = {copy.value, context.builder.product(std::span(shape).first(shape.size() - 1)), shape.back()};
    context.builder.append(std::move(op));
    return copy;
}

Value sort(Context& context, const Arguments& arguments) {
    return sortCopy(context, sortable(context, arguments), {.code = ir::Opcode::Sort});
}

Value argsort(Context& context, const Arguments& arguments) {
    ir::Builder& builder = context.builder;
    const Tensor operand = sortable(context, arguments);
    const Tensor bits = map(context, {operand}, false, "convert", [&](const Values& one) {
        return builder.convert(builder.bitcast(one[0], ir::integerOf(ir::bytesOf(operand.element()), false)),
                               Element::I64);
    });
    return sortCopy(context, bits, {.code = ir::Opcode::ArgSort, .number = static_cast<int>(operand.element())});
}

Value searchsorted(Context& context, const Arguments& arguments) {
    arguments.expect(context, 2, 2, {"side"});
    const char* search = arguments.choice(context, "side", {"left", "right"}) == 0 ? "search_left" : "search_right";
    const std::vector<Tensor> operands = arguments.tensors(context);
    for (const Tensor& operand : operands) {
        requireReal(context, operand, "searchsorted");
    }
    if (operands[0].rank() != 1) {
        context.failAt(arguments.positional[0].span,
                       fmt::format("'searchsorted' searches a vector, not {}", context.describe(operands[0])));
    }
    const Tensor sorted = atRunTime(context, operands[0]);
    const Tensor values = atRunTime(context, operands[1]);
    return map(context, {values}, false, "search", [&](const Values& one) {
        return callPrelude(context, search, Tuple{sorted, scalar(values.kind, one[0])});
    });
}

Value nonzero(Context& context, const Arguments& arguments) {
    arguments.expect(context, 1, 1);
    const Tensor operand = arguments.tensor(context, 0);
    if (operand.rank() != 1) {
        context.fail(fmt::format("'nonzero' takes a vector, not {}", context.describe(operand)),
                     "flatten it with reshape(a, -1)");
    }
    return truePositions(context, asTruth(context, operand));
}

} // namespace

void addOrderBuiltins(BuiltinTable& table) {
    table["sort"] = sort;
    table["argsort"] = argsort;
    table["searchsorted"] = searchsorted;
    table["nonzero"] = nonzero;
}

} // namespace arrayc::check
