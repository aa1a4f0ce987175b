#include "check/exact.h"

namespace arrayc::check {

using ast::BinaryOperator;
using enum BinaryOperator;

namespace {

Exact exactPower(Context& context, const Exact& base, const Exact& exponent) {
    if (exponent.isNegative() && !context.unreachable) {
        context.fail("an integer to a negative power is not an integer", "write the base as a float, such as 2.0");
    }
    if (base.abs().ule(1)) {
        return exponent.isZero() ? Exact(exactBits, 1) : exponent[0] ? base : base.abs();
    }
    Exact result(exactBits, 1);
    for (int64_t done = 0; exponent.sgt(done) && result.getSignificantBits() <= exactBits / 2; ++done) {
        result *= base;
    }
    return result;
}

Exact exactQuotient(Context& context, const Exact& a, const Exact& b) {
    if (b.isZero() && !context.unreachable) {
        context.fail("integer division by zero");
    }
    return b.isZero() ? b : llvm::APIntOps::RoundingSDiv(a, b, Exact::Rounding::DOWN);
}

} // namespace

Exact exactBinary(Context& context, BinaryOperator op, const Exact& a, const Exact& b) {
    const auto truth = [](bool holds) { return Exact(exactBits, holds ? 1 : 0); };
    const auto count = static_cast<unsigned>(b.getLimitedValue(exactBits / 2));
    switch (op) {
    case Add:
        return a + b;
    case Subtract:
        return a - b;
    case Multiply:
        return a * b;
    case FloorDivide:
        return exactQuotient(context, a, b);
    case Modulo:
        return a - exactQuotient(context, a, b) * b;
    case Power:
        return exactPower(context, a, b);
    case BitAnd:
        return a & b;
    case BitOr:
        return a | b;
    case BitXor:
        return a ^ b;
    case ShiftLeft:
        return b.isNegative() ? truth(false) : a.shl(count);
    case ShiftRight:
        return a.ashr(count);
    case Less:
        return truth(a.slt(b));
    case LessEqual:
        return truth(a.sle(b));
    default:
        return truth((a == b) == (op == Equal));
    }
}

Tensor mapExactly(Context& context, const std::vector<Tensor>& operands, std::string_view action,
                  llvm::function_ref<Exact(std::span<const Exact>)> element) {
    const Values shape = broadcastShapes(context, operands, action);
    limitElements(context, shape);
    std::vector<std::vector<Exact>> columns;
    columns.reserve(operands.size());
    for (const Tensor& operand : operands) {
        columns.push_back(exactElements(context, operand, shape).value_or(std::vector<Exact>{}));
    }
    std::vector<Exact> results;
    for (size_t position = 0; position < columns.front().size(); ++position) {
        std::vector<Exact> row;
        row.reserve(columns.size());
        for (const std::vector<Exact>& column : columns) {
            row.push_back(column[position]);
        }
        results.push_back(element(row));
    }
    return weakIntegers(context, shape, std::move(results));
}

} // namespace arrayc::check
