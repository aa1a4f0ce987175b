#pragma once

#include "run/array.h"

namespace arrayc::run {

/// Whether an argument is meant as a number, a truth value or a list, and not as the name of a file.
bool isLiteral(std::string_view text);

/// Reads `2.5`, `true`, `1+2j` or `[[1, 2], [3, 4]]`.
Array readLiteral(std::string_view text, ir::Element element);

} // namespace arrayc::run
