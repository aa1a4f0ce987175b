#pragma once

#include "check/conversion.h"

namespace arrayc::check {

/// Any operator but `not`.
Tensor applyUnary(Context& context, ast::UnaryOperator op, const Tensor& operand);
/// Any operator but `and`, `or` and `@`.
Tensor applyBinary(Context& context, ast::BinaryOperator op, const Tensor& left, const Tensor& right);

/// Specialises the prelude's function `name` here. It gives a scalar, which is typed like its arguments.
ValueId callPrelude(Context& context, const std::string& name, const Tuple& arguments);
ValueId callPrelude(Context& context, const std::string& name, const Values& scalars);

/// A call of the prelude's function `name`, for the type of the arguments.
ValueId callMath(Context& context, std::string_view name, const Values& arguments);

} // namespace arrayc::check
