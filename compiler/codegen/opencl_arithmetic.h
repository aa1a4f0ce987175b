#pragma once

// OpenCL C for the pure operations. Nothing in it is undefined: integers wrap in unsigned types, and a `bool` is a
// `uchar` that holds 0 or 1.

#include "ir/function.h"

namespace arrayc::codegen::opencl {

/// The pragmas and functions that the expressions need.
std::string_view preamble();

std::string_view typeOf(ir::Element element);
std::string constantOf(ir::Element element, uint64_t bits);

/// Each operand is a name or a constant.
std::string expressionOf(const ir::Function& function, const ir::Op& op, const std::vector<std::string>& operands);

} // namespace arrayc::codegen::opencl
