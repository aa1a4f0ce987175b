#include "check/operators.h"

#include "check/exact.h"

#include <cmath>

namespace arrayc::check {

using ast::BinaryOperator;
using ir::isComplex;
using ir::isFloat;
using ir::Opcode;
using enum BinaryOperator;

namespace {

/// Up to this power, repeated multiplication stays within the 4 ULP of `**`.
constexpr int largestMultipliedPower = 4;
/// Up to this power, an `f32` is multiplied out in `f64`, whose range and precision leave room for it.
constexpr int largestWidenedPower = 64;

/// NumPy multiplies a complex number out below this power, and so gives exact results where there are any.
constexpr int complexPowerLimit = 100;

bool isComparison(BinaryOperator op) {
    return op >= Less && op <= NotEqual;
}

std::string_view actionOf(BinaryOperator op) {
    switch (op) {
    case Add:
        return "add";
    case Subtract:
        return "subtract";
    case Multiply:
        return "multiply";
    case Divide:
    case FloorDivide:
    case Modulo:
        return "divide";
    default:
        return isComparison(op) ? "compare" : "combine";
    }
}

Opcode opcodeOf(BinaryOperator op) {
    static const std::map<BinaryOperator, Opcode> opcodes = {{Add, Opcode::Add},
                                                             {Subtract, Opcode::Subtract},
                                                             {Multiply, Opcode::Multiply},
                                                             {Divide, Opcode::Divide},
                                                             {FloorDivide, Opcode::FloorDivide},
                                                             {Modulo, Opcode::Modulo},
                                                             {BitAnd, Opcode::And},
                                                             {BitOr, Opcode::Or},
                                                             {BitXor, Opcode::Xor},
                                                             {ShiftLeft, Opcode::ShiftLeft},
                                                             {ShiftRight, Opcode::ShiftRight},
                                                             {Less, Opcode::Less},
                                                             {LessEqual, Opcode::LessEqual},
                                                             {Equal, Opcode::Equal},
                                                             {NotEqual, Opcode::NotEqual}};
    return opcodes.at(op);
}

/// The result of a comparison whose left side is known to be below the right, or above it.
ValueId knownOrder(Context& context, BinaryOperator op, bool leftIsLess) {
    return context.builder.truth(op == NotEqual || (op != Equal && leftIsLess));
}

/// `op` is `<`, `<=`, `==` or `!=`.
Tensor compare(Context& context, BinaryOperator op, std::vector<Tensor> operands) {
    ir::Builder& builder = context.builder;
    for (const size_t side : {0U, 1U}) {
        const Element other = operands[1 - side].element();
        if (!operands[side].exact || !ir::isInteger(other) || fits(operands[side], other)) {
            continue;
        }
        if (operands[side].rank() > 0) {
            operands[side] = atRunTime(context, operands[side]);
            continue;
        }
        const ValueId known = knownOrder(context, op, operands[side].exact->front().isNegative() == (side == 0));
        return tabulate(context, operands[1 - side].shape(), false, [&](const Values&) { return known; });
    }
    if (promote(operands[0].kind, operands[1].kind)) {
        unify(context, operands);
        return map(context, operands, false, "compare",
                   [&](const Values& pair) { return builder.apply(opcodeOf(op), pair); });
    }
    const size_t withSign = ir::isSigned(operands[0].element()) ? 0 : 1;
    return map(context, operands, false, "compare", [&](Values pair) {
        const ValueId wide = builder.convert(pair[withSign], Element::I64);
        pair[withSign] = builder.convert(wide, Element::U64);
        return builder.select(builder.less(wide, builder.index(0)), knownOrder(context, op, withSign == 0),
                              builder.apply(opcodeOf(op), pair));
    });
}

Tensor shift(Context& context, BinaryOperator op, const Tensor& left, const Tensor& count) {
    if (!ir::isInteger(left.element()) || isFloat(count.element())) {
        context.fail(fmt::format("'{}' needs integers, not {} and {}", spelling(op), context.describe(left),
                                 context.describe(count)));
    }
    constexpr int everything = 64;
    const Tensor limited =
        !count.exact ? count : mapExactly(context, {count}, "shift", [](std::span<const Exact> counts) {
            return Exact(exactBits, counts[0].getLimitedValue(everything));
        });
    ir::Builder& builder = context.builder;
    return map(context, {atRunTime(context, left), limited}, false, "shift", [&](const Values& pair) {
        const Element element = context.function.elementOf(pair[0]);
        ValueId amount = pair[1];
        if (ir::bytesOf(count.element()) > ir::bytesOf(element)) {
            amount = builder.convert(amount, ir::integerOf(ir::bytesOf(count.element()), false));
            amount = builder.min(amount, builder.number(context.function.typeOf(amount), everything));
        }
        return builder.apply(opcodeOf(op), {pair[0], builder.convert(amount, element)});
    });
}

ValueId multiplyOut(ir::Builder& builder, ValueId base, uint64_t exponent) {
    if (exponent <= 1) {
        return exponent == 1 ? base : builder.number(builder.function.typeOf(base), 1);
    }
    const ValueId root = multiplyOut(builder, base, exponent / 2);
    const ValueId square = builder.multiply(root, root);
    return exponent % 2 == 0 ? square : builder.multiply(square, base);
}

ValueId floatPower(Context& context, ValueId base, ValueId exponent) {
    ir::Builder& builder = context.builder;
    const Element element = context.function.elementOf(base);
    const double power = context.function.floatOf(exponent).value_or(NAN);
    if (const std::optional<double> constant = context.function.floatOf(base); constant && !std::isnan(power)) {
        return builder.number(context.function.typeOf(base), std::pow(*constant, power));
    }
    if (power == 0.5) {
        return builder.apply(Opcode::Sqrt, {base});
    }
    const bool direct = power >= -2 && power <= largestMultipliedPower;
    const bool widened = element == Element::F32 && std::abs(power) <= largestWidenedPower;
    if (power != std::trunc(power) || (!direct && !widened)) {
        return callMath(context, "pow", {base, exponent});
    }
    ValueId factor = direct ? base : builder.convert(base, Element::F64);
    if (power < 0) {
        factor = builder.apply(Opcode::Divide, {builder.number(context.function.typeOf(factor), 1), factor});
    }
    return builder.convert(multiplyOut(builder, factor, static_cast<uint64_t>(std::abs(power))), element);
}

ValueId integerPower(Context& context, ValueId base, ValueId exponent) {
    ir::Builder& builder = context.builder;
    if (const int64_t constant = context.function.integerOf(exponent).value_or(-1); constant >= 0) {
        return multiplyOut(builder, base, constant);
    }
    const ValueId zero = builder.number(context.function.typeOf(exponent), 0);
    context.check(builder.apply(Opcode::LessEqual, {zero, exponent}), ir::Status::Arithmetic,
                  "an integer cannot be raised to the negative power %d", {builder.convert(exponent, Element::I64)});
    const ValueId result =
        callMath(context, "power", {builder.convert(base, Element::U64), builder.convert(exponent, Element::U64)});
    return builder.convert(result, context.function.elementOf(base));
}

ValueId arithmetic(Context& context, BinaryOperator op, const Values& pair) {
    ir::Builder& builder = context.builder;
    const ir::Type type = context.function.typeOf(pair[0]);
    if (op == Power) {
        return isFloat(type.element) ? floatPower(context, pair[0], pair[1]) : integerPower(context, pair[0], pair[1]);
    }
    if (op == FloorDivide || op == Modulo) {
        if (isFloat(type.element)) {
            return callMath(context, op == Modulo ? "modulo" : "floor_divide", pair);
        }
        context.check(builder.apply(Opcode::NotEqual, {pair[1], builder.number(type, 0)}), ir::Status::Arithmetic,
                      "integer division by zero");
    }
    return builder.apply(opcodeOf(op), pair);
}

/// The operands have one precision, and one of them may be real if the operator is `*`, `/` or `**`.
ValueId complexArithmetic(Context& context, BinaryOperator op, Values pair) {
    ir::Builder& builder = context.builder;
    const auto isReal = [&](ValueId value) { return !isComplex(context.function.elementOf(value)); };
    if (op == Multiply && isReal(pair[0])) {
        std::swap(pair[0], pair[1]);
    }
    const auto [a, b] = builder.parts(pair[0]);
    const auto [c, d] = builder.parts(pair[1]);
    if (op == Equal || op == NotEqual) {
        const ValueId first = builder.equal(a, c);
        const ValueId same = builder.both(first, builder.equal(b, d));
        return op == Equal ? same : builder.invert(same);
    }
    if (op != Power && isReal(pair[1])) {
        const ValueId real = builder.apply(opcodeOf(op), {a, c});
        return builder.complex(real, builder.apply(opcodeOf(op), {b, c}));
    }
    const double power = isReal(pair[1]) ? context.function.floatOf(c).value_or(NAN) : NAN;
    if (power == 0.5) {
        return callPrelude(context, "complex_sqrt", Values{pair[0]});
    }
    if (std::abs(power) < complexPowerLimit && power == std::trunc(power)) {
        const ValueId product = multiplyOut(builder, pair[0], static_cast<uint64_t>(std::abs(power)));
        const ValueId one = builder.number(context.function.typeOf(product), 1);
        return power < 0 ? callPrelude(context, "complex_divide", Values{one, product}) : product;
    }
    for (ValueId& operand : pair) {
        operand = builder.convert(operand, complexOf(context.function.elementOf(a)));
    }
    return op == Power || op == Divide ? callPrelude(context, op == Power ? "complex_power" : "complex_divide", pair)
                                       : builder.apply(opcodeOf(op), pair);
}

Tensor applyToComplex(Context& context, BinaryOperator op, const Tensor& left, const Tensor& right) {
    const bool scales = op == Multiply || op == Divide || op == Power;
    const bool compares = op == Equal || op == NotEqual;
    std::vector<Tensor> operands = {left, right};
    const Kind kind = commonKind(context, operands);
    for (Tensor& operand : operands) {
        if (!scales && !compares && op != Add && op != Subtract) {
            requireReal(context, operand, spelling(op));
        }
        const bool staysReal = scales && !isComplex(operand.element());
        operand = cast(context, operand, {staysReal ? partOf(kind.element) : kind.element, kind.weak});
    }
    return map(context, operands, kind.weak && !compares, actionOf(op),
               [&](const Values& pair) { return complexArithmetic(context, op, pair); });
}

} // namespace

ValueId callMath(Context& context, std::string_view name, const Values& arguments) {
    const ir::Type type = context.function.typeOf(arguments[0]);
    return context.builder.produce(
        {.code = Opcode::Call, .operands = arguments, .text = fmt::format("{}_{}", name, ir::nameOf(type))}, type);
}

ValueId callPrelude(Context& context, const std::string& name, const Tuple& arguments) {
    const auto [unit, function] = context.prelude.find(name);
    return expectTensor(context, context.call(Callee{unit, function}, arguments), "the result").value;
}

ValueId callPrelude(Context& context, const std::string& name, const Values& scalars) {
    Tuple arguments;
    for (const ValueId value : scalars) {
        arguments.emplace_back(scalar(context, value));
    }
    return callPrelude(context, name, arguments);
}

Tensor applyUnary(Context& context, ast::UnaryOperator op, const Tensor& operand) {
    const bool inverts = op == ast::UnaryOperator::Invert;
    if (inverts ? isInexact(operand.element()) : operand.element() == Element::Bool) {
        context.fail(fmt::format("cannot apply '{}' to {}", spelling(op), context.describe(operand)),
                     inverts ? "" : "invert a bool with 'not' or '~'");
    }
    if (op == ast::UnaryOperator::Plus) {
        return operand;
    }
    if (operand.exact) {
        return mapExactly(context, {operand}, "negate",
                          [&](std::span<const Exact> one) { return inverts ? ~one[0] : -one[0]; });
    }
    return map(context, {operand}, operand.kind.weak, "negate",
               [&](const Values& one) { return context.builder.apply(inverts ? Opcode::Not : Opcode::Negate, one); });
}

Tensor applyBinary(Context& context, BinaryOperator op, const Tensor& left, const Tensor& right) {
    std::vector<Tensor> operands = {left, right};
    const BinaryOperator written = op;
    if (op == Greater || op == GreaterEqual) {
        op = op == Greater ? Less : LessEqual;
        std::swap(operands[0], operands[1]);
    }
    if (left.exact && right.exact && op != Divide) {
        const Tensor result = mapExactly(context, operands, actionOf(op), [&](std::span<const Exact> pair) {
            return exactBinary(context, op, pair[0], pair[1]);
        });
        return isComparison(op) ? cast(context, result, {Element::Bool}) : result;
    }
    if (op == Divide && left.exact && right.exact && (roundsInF64(left) || roundsInF64(right))) {
        return divideExactly(context, left, right);
    }
    if (isComplex(left.element()) || isComplex(right.element())) {
        return applyToComplex(context, written, left, right);
    }
    if (isComparison(op)) {
        return compare(context, op, std::move(operands));
    }
    if (op == ShiftLeft || op == ShiftRight) {
        return shift(context, op, left, right);
    }
    const bool bitwise = op == BitAnd || op == BitOr || op == BitXor;
    const bool real = isFloat(left.element()) || isFloat(right.element());
    if (bitwise ? real : left.element() == Element::Bool && right.element() == Element::Bool) {
        context.fail(fmt::format("cannot apply '{}' to {} and {}", spelling(op), context.describe(left),
                                 context.describe(right)),
                     bitwise ? "it needs integers or bools; put comparisons in parentheses, as in (x > 0) & (x < 1)"
                             : "use &, | or ^ on bools, or convert one with i64(...)");
    }
    if (op == Divide && !real) {
        operands = {asFloat(context, left), asFloat(context, right)};
    }
    const Kind kind = unify(context, operands);
    return map(context, operands, kind.weak, actionOf(op),
               [&](const Values& pair) { return arithmetic(context, op, pair); });
}

} // namespace arrayc::check
