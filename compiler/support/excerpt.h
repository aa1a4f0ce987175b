#pragma once

#include "support/source.h"

#include <span>
#include <string>

namespace arrayc {

/// Two lines: the source line on which `place` starts, and under it `^` at `place` and `~` at the rest of it and at
/// `underlined`. A long line is cut to the part around `place`. Gives nothing for a blank line.
std::string excerpt(const Sources& sources, Span place, std::span<const Span> underlined = {});

} // namespace arrayc
