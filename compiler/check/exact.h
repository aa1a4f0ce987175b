#pragma once

// Arithmetic on weak integers, which is done at compile time and never wraps.

#include "check/tensor.h"

namespace arrayc::check {

/// Any operator on integers but `/`, `>` and `>=`. A comparison gives 0 or 1.
Exact exactBinary(Context& context, ast::BinaryOperator op, const Exact& a, const Exact& b);

/// Like `map`, for operands that are all weak integers.
Tensor mapExactly(Context& context, const std::vector<Tensor>& operands, std::string_view action,
                  llvm::function_ref<Exact(std::span<const Exact>)> element);

/// Whether some weak integer of `constant` has more bits than an `f64` keeps.
bool roundsInF64(const Tensor& constant);
/// `/` on weak integers, which rounds only the quotient.
Tensor divideExactly(Context& context, const Tensor& left, const Tensor& right);

} // namespace arrayc::check
