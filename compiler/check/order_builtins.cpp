// Sorting and searching.

#include "check/builtins.h"
#include "check/filter.h"
#include "check/operators.h"

#include <fmt/format.h>

namespace arrayc::check {

namespace {

/// The window of a 5 by 5 median filter. The code grows with the square of this.
constexpr int64_t longestExchangedRow = 25;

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

/// Only neighbours change places, so the order is stable. Without branches, each lane of a vector can sort a row.
void sortByExchanges(ir::Builder& builder, Values& row) {
    const auto isNumber = [&](ValueId value) { return builder.equal(value, value); };
    for (size_t round = 0; round < row.size(); ++round) {
        for (size_t left = round % 2; left + 1 < row.size(); left += 2) {
            const ValueId first = row[left];
            const ValueId second = row[left + 1];
            const ValueId swaps = builder.both(builder.invert(builder.atMost(first, second)), isNumber(second));
            row[left] = builder.select(swaps, second, first);
            row[left + 1] = builder.select(swaps, first, second);
        }
    }
}

Value sort(Context& context, const Arguments& arguments) {
    ir::Builder& builder = context.builder;
    const Tensor operand = sortable(context, arguments);
    const Values shape = operand.shape();
    const int64_t length = context.function.integerOf(shape.back()).value_or(INT64_MAX);
    if (length > longestExchangedRow || operand.element() == Element::Bool) {
        return sortCopy(context, operand, {.code = ir::Opcode::Sort});
    }
    const ValueId sorted = builder.allocate(operand.element(), shape);
    builder.forEach(Values(shape.begin(), shape.end() - 1), [&](const Values& outer) {
        const auto indicesOf = [&](int64_t position) {
            Values indices = outer;
            indices.push_back(builder.index(position));
            return indices;
        };
        Values row;
        for (int64_t position = 0; position < length; ++position) {
            row.push_back(elementAt(context, operand, indicesOf(position)));
        }
        sortByExchanges(builder, row);
        for (int64_t position = 0; position < length; ++position) {
            builder.store(sorted, indicesOf(position), row[position]);
        }
    });
    return whole(context, sorted, operand.kind.weak);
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
