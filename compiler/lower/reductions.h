#pragma once

#include "ir/builder.h"

namespace arrayc::lower {

/// One step of a loop's reductions, like `Builder::combine`. A term that `fuseMultiplyAdds` has marked as a product is
/// added with one rounding.
ir::Values stepReductions(ir::Builder& builder, const ir::Op& loop, const ir::Values& totals, const ir::Values& terms);

} // namespace arrayc::lower
