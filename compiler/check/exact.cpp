#include "check/exact.h"

#include <llvm/ADT/APFloat.h>

#include <limits>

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

/// The `f64` that is nearest to `a / b`.
double nearestQuotient(const Exact& a, const Exact& b) {
    using llvm::APFloat;
    if (b.isZero()) {
        // An infinity with the sign of `a`, or NaN if that is 0 too.
        return static_cast<double>(a.truncSSat(64).getSExtValue()) * std::numeric_limits<double>::infinity();
    }
    // The scaled quotient has more bits than an f64 and fewer than a quad. Its last bit stands for any remainder.
    constexpr int quotientBits = 64;
    const int scale =
        quotientBits + static_cast<int>(b.abs().getActiveBits()) - static_cast<int>(a.abs().getActiveBits());
    Exact quotient;
    Exact remainder;
    Exact::udivrem(a.abs().shl(std::max(scale, 0)), b.abs().shl(std::max(-scale, 0)), quotient, remainder);
    if (!remainder.isZero()) {
        quotient.setBit(0);
    }
    APFloat real(APFloat::IEEEquad());
    real.convertFromAPInt(quotient, false, APFloat::rmNearestTiesToEven);
    real = scalbn(real, -scale, APFloat::rmNearestTiesToEven);
    bool rounded = false;
    real.convert(APFloat::IEEEdouble(), APFloat::rmNearestTiesToEven, &rounded);
    return a.isNegative() == b.isNegative() ? real.convertToDouble() : -real.convertToDouble();
}

/// The elements of `operand`, broadcast to `shape`.
std::vector<Exact> elementsOf(Context& context, const Tensor& operand, const Values& shape) {
    limitElements(context, shape);
    return exactElements(context, operand, shape).value_or(std::vector<Exact>{});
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
    std::vector<std::vector<Exact>> columns;
    columns.reserve(operands.size());
    for (const Tensor& operand : operands) {
        columns.push_back(elementsOf(context, operand, shape));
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

bool roundsInF64(const Tensor& constant) {
    return std::ranges::any_of(
        *constant.exact, [](const Exact& number) { return !number.abs().isIntN(std::numeric_limits<double>::digits); });
}

Tensor divideExactly(Context& context, const Tensor& left, const Tensor& right) {
    const Values shape = broadcastShapes(context, std::vector{left, right}, "divide");
    const std::vector<Exact> dividends = elementsOf(context, left, shape);
    const std::vector<Exact> divisors = elementsOf(context, right, shape);
    Values quotients;
    for (const auto& [a, b] : llvm::zip_equal(dividends, divisors)) {
        quotients.push_back(context.builder.number(ir::Type::scalar(Element::F64), nearestQuotient(a, b)));
    }
    return table(context, {Element::F64, true}, shape, quotients);
}

} // namespace arrayc::check
