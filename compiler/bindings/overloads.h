#pragma once

#include "ir/signature.h"

#include <span>

namespace arrayc::bindings {

/// The C++20 functions for an export: one that takes views for its array results, and one that allocates them. Both
/// return the other results. They are built on `runtime/views.h`.
std::string overloadsOf(const ir::Signature& signature, std::span<const std::string> names);

} // namespace arrayc::bindings
