#include "ir/walk.h"
#include "passes/passes.h"

namespace arrayc::passes {

using namespace ir;

// Hoisting then moves the reciprocal out of the loop.
void useReciprocals(Function& function) {
    std::unordered_set<OpId> divisions;
    walk(function, Function::body, [&](OpId loop) {
        if (!isLoop(function[loop].code)) {
            return;
        }
        const ValueSet inside = definedInside(function, loop);
        for (const OpId id : function[function[loop].body()].ops) {
            const Op& op = function[id];
            if (op.code == Opcode::Divide && !op.strict && !inside.contains(op.operands[1])) {
                divisions.insert(id);
            }
        }
    });
    rewrite(function, Function::body, [&](Builder& builder, OpId id) -> std::optional<Values> {
        if (!divisions.contains(id)) {
            return std::nullopt;
        }
        const Values& operands = function[id].operands;
        const ValueId one = builder.number(function.typeOf(operands[1]), 1);
        return Values{builder.multiply(operands[0], builder.apply(Opcode::Divide, {one, operands[1]}))};
    });
}

} // namespace arrayc::passes
