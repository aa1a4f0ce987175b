#pragma once

#include "ir/signature.h"
#include "support/diagnostics.h"

#include <span>
#include <string_view>

namespace arrayc::bindings {

/// Whether C, C++, the C library or the runtime has taken `name`. The answer is the same on every host.
bool isTaken(std::string_view name);

/// Reports each export whose C name is taken, also by another export.
void checkExportNames(std::span<const ir::Signature> exports, Diagnostics& diagnostics);

} // namespace arrayc::bindings
