#include "check/builtins.h"
#include "check/exact.h"
#include "check/operators.h"

#include <cmath>

namespace arrayc::check {
namespace {

using ir::isFloat;
using ir::Opcode;

using ScalarFunction = std::function<ValueId(Context&, const Values&)>;

ScalarFunction operation(Opcode code) {
    return [code](Context& context, const Values& operands) { return context.builder.apply(code, operands); };
}

/// A function of floats, to which integers convert.
BuiltinFunction floatFunction(size_t arity, const ScalarFunction& element) {
    return [=](Context& context, const Arguments& arguments) {
        arguments.expect(context, arity, arity);
        std::vector<Tensor> operands = arguments.tensors(context);
        for (const Tensor& operand : operands) {
            requireReal(context, operand, arguments.callee);
        }
        if (std::ranges::none_of(operands, [](const Tensor& operand) { return isFloat(operand.element()); })) {
            operands[0] = asFloat(context, operands[0]);
        }
        const Kind kind = unify(context, operands);
        return map(context, operands, kind.weak, "combine",
                   [&](const Values& values) { return element(context, values); });
    };
}

BuiltinFunction mathFunction(const char* name, size_t arity) {
    return floatFunction(arity,
                         [name](Context& context, const Values& values) { return callMath(context, name, values); });
}

Tensor onlyOperand(Context& context, const Arguments& arguments) {
    arguments.expect(context, 1, 1);
    const Tensor operand = arguments.tensor(context, 0);
    requireReal(context, operand, arguments.callee);
    return operand;
}

Tensor mapOne(Context& context, const Tensor& operand, const ScalarFunction& element) {
    return map(context, {operand}, operand.kind.weak, "combine",
               [&](const Values& values) { return element(context, values); });
}

BuiltinFunction rounding(Opcode code) {
    return [code](Context& context, const Arguments& arguments) {
        const Tensor operand = onlyOperand(context, arguments);
        return isFloat(operand.element()) ? mapOne(context, operand, operation(code)) : operand;
    };
}

/// A test of a float's magnitude against infinity.
BuiltinFunction classification(const std::function<ValueId(ir::Builder&, ValueId, ValueId)>& test) {
    return [test](Context& context, const Arguments& arguments) {
        ir::Builder& builder = context.builder;
        return map(context, {asFloat(context, onlyOperand(context, arguments))}, false, "test", [&](const Values& one) {
            return test(builder, builder.apply(Opcode::Abs, one),
                        builder.number(context.function.typeOf(one[0]), INFINITY));
        });
    };
}

Value absolute(Context& context, const Arguments& arguments) {
    const Tensor operand = onlyOperand(context, arguments);
    if (operand.exact) {
        return mapExactly(context, {operand}, "combine", [](std::span<const Exact> one) { return one[0].abs(); });
    }
    const bool hasSign = isFloat(operand.element()) || ir::isSigned(operand.element());
    return hasSign ? mapOne(context, operand, operation(Opcode::Abs)) : operand;
}

Value sign(Context& context, const Arguments& arguments) {
    const Tensor operand = onlyOperand(context, arguments);
    if (operand.exact) {
        return mapExactly(context, {operand}, "combine", [](std::span<const Exact> one) {
            return one[0].isZero() ? one[0] : one[0].sdiv(one[0].abs());
        });
    }
    if (operand.element() == Element::Bool) {
        context.fail("cannot take the sign of a bool");
    }
    return mapOne(context, operand, [](Context& inner, const Values& one) {
        ir::Builder& builder = inner.builder;
        const ir::Type type = inner.function.typeOf(one[0]);
        const ValueId zero = builder.number(type, 0);
        // Adding 0 leaves NaN as it is, and turns -0.0 into 0.0.
        const ValueId level = builder.add(one[0], zero);
        const ValueId notPositive = builder.select(builder.less(one[0], zero), builder.number(type, -1), level);
        return builder.select(builder.less(zero, one[0]), builder.number(type, 1), notPositive);
    });
}

Value popcount(Context& context, const Arguments& arguments) {
    const Tensor operand = onlyOperand(context, arguments);
    if (!ir::isInteger(operand.element())) {
        context.fail(fmt::format("'popcount' needs an integer, not {}", context.describe(operand)));
    }
    if (operand.exact) {
        return mapExactly(context, {operand}, "combine", [](std::span<const Exact> one) {
            return Exact(exactBits, one[0].isNegative() ? one[0].trunc(64).popcount() : one[0].popcount());
        });
    }
    return mapOne(context, operand, operation(Opcode::Popcount));
}

Value clip(Context& context, const Arguments& arguments) {
    arguments.expect(context, 3, 3);
    std::vector<Tensor> operands = arguments.tensors(context);
    unify(context, operands);
    requireReal(context, operands[0], "clip");
    return elementwiseExtreme(context, false,
                              {elementwiseExtreme(context, true, {operands[0], operands[1]}), operands[2]});
}

Value where(Context& context, const Arguments& arguments) {
    arguments.expect(context, 3, 3);
    const Tensor condition = arguments.tensor(context, 0);
    if (condition.element() != Element::Bool) {
        context.failAt(arguments.positional[0].span,
                       fmt::format("the condition of 'where' must be bool, not {}", context.describe(condition)),
                       "compare it, as in x != 0");
    }
    std::vector<Tensor> arms = {arguments.tensor(context, 1), arguments.tensor(context, 2)};
    const std::optional<Values> truths =
        arms[0].exact && arms[1].exact ? constantElements(context, condition) : std::nullopt;
    if (truths) {
        std::vector<Exact> bits;
        for (const ValueId truth : *truths) {
            bits.emplace_back(exactBits, context.function.integerOf(truth).value_or(0));
        }
        return mapExactly(context, {weakIntegers(context, condition.shape(), bits), arms[0], arms[1]}, "choose between",
                          [](std::span<const Exact> three) { return three[0].isZero() ? three[2] : three[1]; });
    }
    const Kind kind = unify(context, arms);
    return map(context, {condition, atRunTime(context, arms[0]), atRunTime(context, arms[1])},
               kind.weak && ir::isInexact(kind.element), "choose between",
               [&](const Values& three) { return context.builder.apply(Opcode::Select, three); });
}

Value bitcast(Context& context, const Arguments& arguments) {
    arguments.expect(context, 2, 2);
    const auto* type = arguments.positional[0].value.as<TypeValue>();
    if (type == nullptr || !type->shape.empty() || type->element == Element::Bool || ir::isComplex(type->element)) {
        context.failAt(arguments.positional[0].span,
                       "the first argument of 'bitcast' must be an integer or float type, such as u32");
    }
    const int bytes = ir::bytesOf(type->element);
    Tensor operand = arguments.tensor(context, 1);
    requireReal(context, operand, "bitcast");
    if (operand.exact) {
        operand = cast(context, operand, {ir::integerOf(bytes, !fits(operand, ir::integerOf(bytes, false)))});
    } else if (operand.kind.weak && bytes == 4) {
        operand = cast(context, operand, {Element::F32});
    }
    if (ir::bytesOf(operand.element()) != bytes) {
        context.fail(fmt::format("cannot bitcast {} to {}: their sizes differ", ir::nameOf(operand.element()),
                                 ir::nameOf(type->element)));
    }
    return map(context, {operand}, false, "convert",
               [&](const Values& one) { return context.builder.bitcast(one[0], type->element); });
}

} // namespace

Tensor elementwiseExtreme(Context& context, bool largest, std::vector<Tensor> operands) {
    const Kind kind = unify(context, operands);
    requireReal(context, operands[0], largest ? "max" : "min");
    if (operands[0].exact) {
        return mapExactly(context, operands, "compare", [&](std::span<const Exact> all) {
            return std::ranges::min(all, [&](const Exact& a, const Exact& b) { return largest ? a.sgt(b) : a.slt(b); });
        });
    }
    return map(context, operands, kind.weak, "compare", [&](const Values& all) {
        ValueId result = all[0];
        for (size_t next = 1; next < all.size(); ++next) {
            result = context.builder.apply(largest ? Opcode::Max : Opcode::Min, {result, all[next]});
        }
        return result;
    });
}

void addElementwiseBuiltins(BuiltinTable& table) {
    for (const char* name : {"cbrt", "exp", "exp2", "expm1", "log", "log2", "log10", "log1p", "sin", "cos", "tan",
                             "asin", "acos", "atan", "sinh", "cosh", "tanh", "erf", "erfc"}) {
        table[name] = mathFunction(name, 1);
    }
    table["atan2"] = mathFunction("atan2", 2);
    table["hypot"] = mathFunction("hypot", 2);
    table["sqrt"] = floatFunction(1, operation(Opcode::Sqrt));
    table["rsqrt"] = mathFunction("rsqrt", 1);
    table["rsqrt_estimate"] = floatFunction(1, operation(Opcode::RsqrtEstimate));
    table["copysign"] = floatFunction(2, operation(Opcode::Copysign));
    table["fma"] = floatFunction(3, operation(Opcode::Fma));
    table["mad"] = floatFunction(3, operation(Opcode::MultiplyAdd));
    table["known_at_least"] = floatFunction(2, operation(Opcode::KnownAtLeast));
    table["has_fma"] = [](Context& context, const Arguments&) {
        return scalar(context, context.builder.produce({.code = Opcode::HasFma}, ir::Type::scalar(Element::Bool)));
    };
    table["floor"] = rounding(Opcode::Floor);
    table["ceil"] = rounding(Opcode::Ceil);
    table["round"] = rounding(Opcode::Round);
    table["trunc"] = rounding(Opcode::Trunc);
    table["isnan"] = classification(
        [](ir::Builder& builder, ValueId size, ValueId) { return builder.apply(Opcode::NotEqual, {size, size}); });
    table["isinf"] = classification(&ir::Builder::equal);
    table["isfinite"] = classification(&ir::Builder::less);
    table["abs"] = absolute;
    table["sign"] = sign;
    table["popcount"] = popcount;
    table["clip"] = clip;
    table["where"] = where;
    table["bitcast"] = bitcast;
}

} // namespace arrayc::check
