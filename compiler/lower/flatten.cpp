#include "ir/walk.h"
#include "lower/lower.h"

namespace arrayc::lower {

using namespace ir;

void flatten(Function& function) {
    rewrite(function, Function::body, [&](Builder& builder, OpId id) -> std::optional<Values> {
        const Op& op = function[id];
        if (!isAccess(op.code)) {
            return std::nullopt;
        }
        const ValueId array = op.operands[0];
        Values operands = {array, builder.offset(array, function.indicesOf(op)), builder.index(0), builder.truth(true)};
        const auto read = [&] {
            return builder.produce({.code = Opcode::Read, .operands = operands},
                                   Type::scalar(function.elementOf(array)));
        };
        if (op.code == Opcode::Load) {
            return Values{read()};
        }
        operands.push_back(op.code == Opcode::Store ? op.operands.back()
                                                    : builder.combine(op.reducers[0], read(), op.operands.back()));
        builder.append({.code = Opcode::Write, .operands = operands, .streaming = op.streaming});
        return Values{};
    });
}

} // namespace arrayc::lower
