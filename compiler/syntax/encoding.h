#pragma once

#include "support/diagnostics.h"

namespace arrayc::syntax {

/// Whether `file` is UTF-8 text, without NUL and not too large. If not, reports one error.
bool checkEncoding(const Sources& sources, FileId file, Diagnostics& diagnostics);

} // namespace arrayc::syntax
