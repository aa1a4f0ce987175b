#include "ir/walk.h"
#include "lower/lower.h"

namespace arrayc::lower {

using namespace ir;

void inlineMath(Function& function, const Module& module, Target target) {
    // Math functions may use operators that are calls themselves.
    for (bool inlined = true; std::exchange(inlined, false);) {
        rewrite(function, Function::body, [&](Builder& builder, OpId id) -> std::optional<Values> {
            const Op& op = function[id];
            if (op.code == Opcode::HasFma) {
                return Values{builder.truth(target.hasFma())};
            }
            if (op.code != Opcode::Call) {
                return std::nullopt;
            }
            inlined = true;
            return Values{inlineCall(builder, module.math.at(op.text), op.operands)};
        });
    }
}

} // namespace arrayc::lower
