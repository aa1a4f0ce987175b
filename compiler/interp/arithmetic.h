#pragma once

// What each scalar operation means. None of this is shared with constant folding or code generation, so that a mistake
// there shows as a difference.

#include "interp/scalar.h"
#include "ir/opcode.h"

namespace arrayc::interp {

/// A pure operation whose operands all have the type `element`. Those that it does not take are ignored.
Scalar compute(ir::Opcode code, ir::Element element, Scalar a, Scalar b = {}, Scalar c = {});

/// Between real types.
Scalar convert(ir::Element from, ir::Element to, Scalar value);

/// The order of `Sort`: NaN comes last.
bool sortsBefore(ir::Element element, Scalar a, Scalar b);

bool isNan(ir::Element element, Scalar value);

} // namespace arrayc::interp
