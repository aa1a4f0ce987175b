#pragma once

#include <optional>
#include <span>
#include <string>

namespace arrayc {

/// A rule for `make` and Ninja, which says that the output depends on the files that were read. Each of those also
/// gets an empty rule, so that `make` goes on when an import has been deleted. Gives nothing if a path has a line
/// break, which no rule can hold.
std::optional<std::string> dependencyRule(const std::string& output, std::span<const std::string> read);

} // namespace arrayc
