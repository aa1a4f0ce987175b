#pragma once

#include "ir/function.h"

namespace arrayc::ir {

/// An existing value that equals the result of the pure operation `op`, which has the type `type`; or none. The value
/// is a constant only if the operands that decide it are, since the checker tells constants by that.
ValueId fold(Function& function, const Op& op, Type type);

/// `number`, rounded to the float type.
ValueId floatConstant(Function& function, Type type, double number);

int64_t lowestOf(Element integer);
uint64_t highestOf(Element integer);

} // namespace arrayc::ir
