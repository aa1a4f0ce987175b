#pragma once

#include "support/diagnostics.h"
#include "syntax/ast.h"

namespace arrayc::syntax {

/// Parses a file by `grammar/arr.ebnf`, within the bounds of `limits.h`, and checks its attributes.
/// After an error the tree lacks the parts that were wrong, and is good only for `dumpTree`.
ast::File parse(const Sources& sources, FileId file, Diagnostics& diagnostics);

} // namespace arrayc::syntax
