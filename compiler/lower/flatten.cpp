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
        const Values shape = function.shapeOf(array);
        ValueId offset = builder.index(0);
        const Values strides = function.stridesOf(array);
        for (size_t axis = 0; axis < shape.size(); ++axis) {
            const ValueId index = op.operands[axis + 1];
            if (!strides.empty()) {
                offset = builder.add(offset, builder.multiply(index, strides[axis]));
            } else {
                offset = axis == 0 ? index : builder.add(builder.multiply(offset, shape[axis]), index);
            }
        }
        Values operands = {array, offset, builder.index(0), builder.truth(true)};
        const auto read = [&] {
            return builder.produce({.code = Opcode::Read, .operands = operands},
                                   Type::scalar(function.elementOf(array)));
        };
        if (op.code == Opcode::Load) {
            return Values{read()};
        }
        operands.push_back(op.code == Opcode::Store ? op.operands.back()
                                                    : builder.combine(op.reducers[0], read(), op.operands.back()));
        builder.append({.code = Opcode::Write, .operands = operands});
        return Values{};
    });
}

} // namespace arrayc::lower
