#pragma once

#include "ir/builder.h"

namespace arrayc::passes {

/// A simpler value that equals the result of a pure operation or a load, after appending what computes it; or none.
ir::ValueId applyAlgebra(ir::Builder& builder, const ir::Op& op);

} // namespace arrayc::passes
