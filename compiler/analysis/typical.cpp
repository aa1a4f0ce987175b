#include "analysis/typical.h"

#include "ir/fold.h"

namespace arrayc::analysis {

using namespace ir;

namespace {

constexpr int64_t typicalSize = 1000;

} // namespace

Typical::Typical(Function& function) : function(function) {
    walk(function, Function::body, [&](OpId id) {
        const Op& op = function[id];
        if (isLoop(op.code)) {
            counts[function.indexOf(op)] = op.operands[0];
        } else if (op.code == Opcode::Parallel) {
            const Values& range = function[op.body()].parameters;
            known.set(range[0], function.constant(function.typeOf(range[0]), 0));
            known.set(range[1], constantFor(op.operands[0]));
        }
    });
}

void Typical::startLoopsIn(OpId loop) {
    walk(function, function[loop].body(), [&](OpId id) {
        if (isLoop(function[id].code)) {
            known.set(function.indexOf(function[id]), function.constant(Type::scalar(Element::I64), 0));
        }
    });
}

ValueId Typical::constantFor(ValueId value) {
    if (!function.isConstant(value) && !known.contains(value)) {
        const ValueId guessed = guess(value);
        known.set(value,
                  guessed && function.isConstant(guessed) ? guessed : function.constant(function.typeOf(value), 1));
    }
    return known(value);
}

ValueId Typical::guess(ValueId value) {
    const Type type = function.typeOf(value);
    if (const auto count = counts.find(value); count != counts.end()) {
        return function.constant(type, of(count->second) / 2);
    }
    const Op* op = function.definitionOf(value);
    if (op == nullptr || !isPure(op->code) || isInexact(type.element)) {
        return {};
    }
    if (op->code == Opcode::Size) {
        return function.constant(type, typicalSize);
    }
    Op folded = {.code = op->code};
    for (const ValueId operand : op->operands) {
        folded.operands.push_back(constantFor(operand));
    }
    return fold(function, folded, type);
}

} // namespace arrayc::analysis
