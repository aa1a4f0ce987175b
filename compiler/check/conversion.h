#pragma once

// The promotion table, and the conversions between element types.

#include "check/tensor.h"

namespace arrayc::check {

/// The type in which two operands meet. A signed integer and a `u64` have none.
std::optional<Kind> promote(Kind left, Kind right);
/// Converts each operand to the type in which they all meet. Weak integers alone stay as they are.
Kind unify(Context& context, std::vector<Tensor>& operands);
/// The type that `unify` would choose.
Kind commonKind(Context& context, std::span<const Tensor> operands);

/// Whether each element of a weak integer tensor is a value of the integer type.
bool fits(const Tensor& constant, Element element);

/// A cast. Only a weak integer that does not fit is refused.
Tensor cast(Context& context, const Tensor& tensor, Kind kind);
/// A conversion without a cast. `role` names the target, such as "the result".
Tensor convertImplicitly(Context& context, const Tensor& tensor, Element element, std::string_view role);
/// A weak integer becomes an `i64`; anything else stays as it is.
Tensor atRunTime(Context& context, const Tensor& tensor);
/// Fails for complex numbers. `what` is the operator or the builtin.
void requireReal(Context& context, const Tensor& tensor, std::string_view what);
/// Whether each element is not zero.
Tensor asTruth(Context& context, const Tensor& tensor);
/// In the type in which sums and products are taken.
Tensor widened(Context& context, const Tensor& tensor);
/// The operand of a float function: an integer becomes a weak float.
Tensor asFloat(Context& context, const Tensor& tensor);

/// Converts implicitly, and requires exactly this shape.
Tensor conform(Context& context, const Tensor& tensor, const TypeValue& type, std::string_view role);

/// Gives the axes of a value that conforms to the types the extents by which those know them.
Value withShapes(Value value, std::span<const TypeValue> types);

/// An integer scalar, as an `i64` that wraps.
ValueId expectInteger(Context& context, const Value& value, std::string_view role);
/// An integer scalar, as the nearest `i64`.
ValueId expectBound(Context& context, const Value& value, std::string_view role);
int64_t expectConstant(Context& context, const Value& value, std::string_view role);
ValueId expectCondition(Context& context, const Value& value);

} // namespace arrayc::check
