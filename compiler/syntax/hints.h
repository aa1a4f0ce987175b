#pragma once

// Advice for the mistakes that come from the habits of Python and C.

#include "syntax/token.h"

#include <span>
#include <string>

namespace arrayc::syntax {

/// What the author probably meant, given that `tokens[index]` cannot stand where it does. Empty if nothing is known.
std::string hintAt(const Sources& sources, std::span<const Token> tokens, size_t index);

/// What to write for a statement or declaration that starts with `word` in another language. Empty for other words.
std::string_view hintForLeadingWord(std::string_view word);

} // namespace arrayc::syntax
