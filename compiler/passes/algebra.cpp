#include "passes/algebra.h"

#include "ir/fold.h"

namespace arrayc::passes {

using namespace ir;

namespace {

ValueId simplifySelect(Builder& builder, const Op& op) {
    const Function& function = builder.function;
    const ValueId condition = op.operands[0];
    const ValueId yes = op.operands[1];
    const ValueId no = op.operands[2];
    if (yes == no) {
        return yes;
    }
    if (const Op* inverse = function.definedBy(condition, Opcode::Not)) {
        return builder.select(inverse->operands[0], no, yes);
    }
    if (function.typeOf(yes) != function.typeOf(condition)) {
        return {};
    }
    if (const std::optional<int64_t> constant = function.integerOf(no)) {
        return *constant == 0 ? builder.both(condition, yes) : builder.either(builder.invert(condition), yes);
    }
    if (const std::optional<int64_t> constant = function.integerOf(yes)) {
        return *constant == 0 ? builder.both(builder.invert(condition), no) : builder.either(condition, no);
    }
    return {};
}

ValueId withEqualOperands(Builder& builder, const Op& op, Type type) {
    if (op.code >= Opcode::Min && op.code <= Opcode::Or) {
        return op.operands[0];
    }
    if (isFloat(builder.function.elementOf(op.operands[0]))) {
        return {};
    }
    if (op.code == Opcode::Subtract || op.code == Opcode::Xor || op.code == Opcode::Less ||
        op.code == Opcode::NotEqual) {
        return builder.number(type, 0);
    }
    return op.code == Opcode::LessEqual || op.code == Opcode::Equal ? builder.number(type, 1) : ValueId{};
}

ValueId simplifyBinary(Builder& builder, const Op& op, Type type) {
    const Function& function = builder.function;
    const ValueId right = op.operands[1];
    if (op.operands[0] == right) {
        return withEqualOperands(builder, op, type);
    }
    const bool vanishes =
        op.code == Opcode::Multiply || op.code == Opcode::And || op.code == Opcode::SaturatingMultiply;
    if ((vanishes && function.integerOf(right) == 0) ||
        (op.code == Opcode::Or && type.element == Element::Bool && function.integerOf(right) == 1)) {
        return right;
    }
    // The 0.0 that a sum starts from only changes -0.0, and so does any other constant.
    const Op* sum = function.definedBy(op.operands[0], Opcode::Add);
    if (op.code == Opcode::Add && sum != nullptr && function.floatOf(sum->operands[1]) == 0 &&
        function.floatOf(right).value_or(0) != 0) {
        return builder.produce(
            {.code = op.code, .operands = {sum->operands[0], right}, .strict = op.strict || sum->strict}, type);
    }
    for (const size_t side : {1U, 0U}) {
        const Op* negation = function.definedBy(op.operands[side], Opcode::Negate);
        if (op.code == Opcode::Add && negation != nullptr) {
            return builder.subtract(op.operands[1 - side], negation->operands[0]);
        }
    }
    return {};
}

ValueId loadFromTable(const Function& function, const Op& load) {
    const Op* table = function.definedBy(load.operands[0], Opcode::Table);
    const std::optional<int64_t> position = table != nullptr ? function.constantPositionOf(load) : std::nullopt;
    return position ? table->operands[load.operands.size() - 1 + *position] : ValueId{};
}

} // namespace

ValueId applyAlgebra(Builder& builder, const Op& op) {
    Function& function = builder.function;
    if (op.code == Opcode::Load) {
        return loadFromTable(function, op);
    }
    const Type type = function.typeOf(op.result());
    if (const ValueId folded = fold(function, op, type)) {
        return folded;
    }
    if (op.code == Opcode::Opaque) {
        return op.operands[0];
    }
    if (op.code == Opcode::Select) {
        return simplifySelect(builder, op);
    }
    if (op.code == Opcode::Not || op.code == Opcode::Negate) {
        const Op* inner = function.definedBy(op.operands[0], op.code);
        return inner != nullptr ? inner->operands[0] : ValueId{};
    }
    return op.operands.size() == 2 && op.code != Opcode::Call && !isComplex(type.element)
               ? simplifyBinary(builder, op, type)
               : ValueId{};
}

} // namespace arrayc::passes
