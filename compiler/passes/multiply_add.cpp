#include "ir/walk.h"
#include "passes/passes.h"

namespace arrayc::passes {

using namespace ir;

namespace {

/// A term `a * b` of a sum becomes `a * b + -0.0`, which has the same value and leaves a place for the total.
void markProduct(Function& function, const Op& loop, size_t slot) {
    ValueId& term = function[loop.body()].yields[slot];
    const Op* product = function.definedBy(term, Opcode::Multiply);
    if (loop.reducers[slot] == Reducer::Add && product != nullptr && !product->strict &&
        isFloat(function.elementOf(term))) {
        Builder builder(function, loop.body(), product->span);
        const ValueId nothing = builder.identity(Reducer::Add, function.typeOf(term));
        term = builder.apply(Opcode::MultiplyAdd, {product->operands[0], product->operands[1], nothing});
    }
}

/// The operations up to `Enter`. They compute extents, which callers compute too, with `shapeFunctionOf`.
std::unordered_set<OpId> findEntry(const Function& function) {
    std::unordered_set<OpId> entry;
    for (const OpId id : function[Function::body].ops) {
        if (function[id].code == Opcode::Enter) {
            return entry;
        }
        walk(function, id, [&](OpId nested) { entry.insert(nested); });
    }
    return {};
}

} // namespace

void fuseMultiplyAdds(Function& function) {
    const std::vector<int> uses = countUses(function);
    const std::unordered_set<OpId> entry = findEntry(function);
    rewrite(function, Function::body, [&](Builder& builder, OpId id) -> std::optional<Values> {
        if (entry.contains(id)) {
            return std::nullopt;
        }
        const Op& op = function[id];
        for (size_t slot = 0; op.code == Opcode::Loop && slot < op.results.size(); ++slot) {
            markProduct(function, op, slot);
        }
        if ((op.code != Opcode::Add && op.code != Opcode::Subtract) || !isFloat(function.elementOf(op.result()))) {
            return std::nullopt;
        }
        for (const size_t side : {1U, 0U}) {
            // A product with another use must round alike in both, or a * b - a * b would not be 0.
            const Op* product = function.definedBy(op.operands[side], Opcode::Multiply);
            if (product == nullptr || product->strict || uses[op.operands[side].index] > 1) {
                continue;
            }
            Values operands = {product->operands[0], product->operands[1], op.operands[1 - side]};
            if (op.code == Opcode::Subtract) {
                ValueId& subtracted = operands[side == 1 ? 0 : 2];
                subtracted = builder.apply(Opcode::Negate, {subtracted});
            }
            return Values{builder.apply(Opcode::MultiplyAdd, operands)};
        }
        return std::nullopt;
    });
    removeDeadCode(function);
}

} // namespace arrayc::passes
