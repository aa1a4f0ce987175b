#pragma once

#include "support/diagnostics.h"
#include "syntax/token.h"

#include <vector>

namespace arrayc::syntax {

/// The tokens of `file`; the last is `End`. A `Newline` stands for a run of line ends, and is left out where the
/// tokens next to it continue the statement. Those inside brackets remain, for the parser to skip.
std::vector<Token> tokenize(const Sources& sources, FileId file, Diagnostics& diagnostics);

} // namespace arrayc::syntax
