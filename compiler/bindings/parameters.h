#pragma once

// How the arguments of an export are written in C and C++.

#include "ir/signature.h"

#include <span>

namespace arrayc::bindings {

bool isReadOnly(const ir::Slot& slot);

std::string cTypeOf(ir::Element element);

/// The C name of each slot: its own wherever that is possible.
std::vector<std::string> parameterNames(std::span<const ir::Slot> slots);

/// As in `const float *x`.
std::string cParameter(const ir::Slot& slot, std::string_view name);

/// As in `int f(int a, int b)`, with a line for each parameter if that is long. `start` is all before the bracket.
std::string declarator(std::string_view start, std::vector<std::string> parameters);

/// The statement that puts a size or a scalar parameter into an `arrayc_value`.
std::string assignment(std::string_view value, const ir::Slot& slot, std::string_view name);

/// The inline function that gives the shape of the result in this slot; empty unless it is an array result.
std::string shapeFunctionName(const ir::Signature& signature, size_t slot);

} // namespace arrayc::bindings
