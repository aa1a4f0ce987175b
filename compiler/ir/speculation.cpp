#include "ir/speculation.h"

namespace arrayc::ir {

ValueId speculate(Builder& builder, const Op& op, Values operands) {
    if (op.code == Opcode::Size) {
        operands = {builder.min(builder.max(operands[0], builder.index(0)), builder.index(maximumExtent))};
    }
    return builder.produce({.code = op.code, .operands = std::move(operands), .strict = op.strict, .text = op.text},
                           builder.function.typeOf(op.result()));
}

} // namespace arrayc::ir
