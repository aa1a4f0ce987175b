#pragma once

#include "support/diagnostics.h"
#include "syntax/ast.h"

#include <string>

namespace arrayc::syntax {

/// One token a line, with its position and class.
std::string dumpTokens(const Sources& sources, FileId file, Diagnostics& diagnostics);

/// One declaration or statement a line, indented by block, with expressions in prefix form: `(+ a (* b c))`.
std::string dumpTree(const ast::File& file);

} // namespace arrayc::syntax
