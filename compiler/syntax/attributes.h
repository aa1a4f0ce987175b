#pragma once

#include "syntax/ast.h"
#include "syntax/cursor.h"

#include <span>

namespace arrayc::syntax {

/// What a list of attributes stands before.
enum class AttributePlace : uint8_t { Export, ExportedArray, Parfor, Other };

/// Reports the attributes that are unknown, misplaced, repeated, in conflict, or given the wrong arguments.
void checkAttributes(std::span<const ast::Attribute> attributes, AttributePlace place, const ast::File& tree,
                     Cursor& cursor);

} // namespace arrayc::syntax
