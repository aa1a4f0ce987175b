// The builtins that take complex numbers apart, and the complex versions of the others.

#include "check/builtins.h"
#include "check/operators.h"

namespace arrayc::check {

namespace {

Value makeComplex(Context& context, const Arguments& arguments) {
    arguments.expect(context, 2, 2);
    std::vector<Tensor> parts = arguments.tensors(context);
    for (const Tensor& part : parts) {
        requireReal(context, part, "complex");
    }
    if (!ir::isFloat(parts[1].element())) {
        parts[0] = asFloat(context, parts[0]);
    }
    const Kind kind = unify(context, parts);
    return map(context, parts, kind.weak, "combine",
               [&](const Values& pair) { return context.builder.complex(pair[0], pair[1]); });
}

/// `real` or `imag`. As in NumPy, they take real numbers too.
BuiltinFunction part(size_t which) {
    return [which](Context& context, const Arguments& arguments) {
        arguments.expect(context, 1, 1);
        const Tensor operand = arguments.tensor(context, 0);
        if (which == 0 && !ir::isComplex(operand.element())) {
            return operand;
        }
        const Tensor typed = atRunTime(context, operand);
        return map(context, {typed}, typed.kind.weak, "combine",
                   [&](const Values& one) { return context.builder.parts(one[0])[which]; });
    };
}

/// Applies the prelude's `complex_NAME` to each element.
Tensor applyPrelude(Context& context, const std::string& name, const Tensor& operand) {
    Tensor result = map(context, {operand}, false, "combine",
                        [&](const Values& one) { return callPrelude(context, "complex_" + name, one); });
    result.kind.weak = operand.kind.weak && ir::isInexact(result.element());
    return result;
}

Value angle(Context& context, const Arguments& arguments) {
    arguments.expect(context, 1, 1);
    return applyPrelude(context, "angle", asFloat(context, arguments.tensor(context, 0)));
}

} // namespace

void addComplexBuiltins(BuiltinTable& table) {
    table["complex"] = makeComplex;
    table["real"] = part(0);
    table["imag"] = part(1);
    table["angle"] = angle;
    table["conj"] = part(0);
    for (const char* name : {"abs",  "sign", "conj",  "round", "sqrt",  "rsqrt", "exp",     "exp2", "expm1",
                             "log",  "log2", "log10", "log1p", "sin",   "cos",   "tan",     "asin", "acos",
                             "atan", "sinh", "cosh",  "tanh",  "isnan", "isinf", "isfinite"}) {
        table[name] = [ofReals = table.at(name)](Context& context, const Arguments& arguments) -> Value {
            arguments.expect(context, 1, 1);
            const Tensor operand = arguments.tensor(context, 0);
            return ir::isComplex(operand.element()) ? applyPrelude(context, arguments.callee, operand)
                                                    : ofReals(context, arguments);
        };
    }
}

} // namespace arrayc::check
