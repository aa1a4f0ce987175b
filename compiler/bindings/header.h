#pragma once

#include "ir/signature.h"

#include <span>
#include <string>
#include <string_view>

namespace arrayc::bindings {

/// A header that declares `exports` and the runtime's functions. It stands alone, as C99 and as C++11,
/// and has overloads for C++20.
std::string cHeader(std::span<const ir::Signature> exports);

/// Whether `text` starts as those headers do.
bool isGeneratedHeader(std::string_view text);

} // namespace arrayc::bindings
