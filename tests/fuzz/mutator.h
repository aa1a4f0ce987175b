#pragma once

// Changes that mostly leave a program's syntax right, so that the checker gets to see them.
// Each gives an empty string if the program has no place for the change.

#include <string>
#include <string_view>

namespace arrayc::fuzz {

/// Replaces, wraps, repeats or drops one token, expression or statement.
std::string mutate(std::string_view program, unsigned seed);

/// Puts an expression or a statement of the donor into the program, with the program's variables for its own.
std::string graft(std::string_view program, std::string_view donor, unsigned seed);

} // namespace arrayc::fuzz
