#pragma once

// What the syntax tree alone tells about a piece of it.

#include "syntax/ast.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <span>

namespace arrayc::ast {

using NameVisitor = llvm::function_ref<void(const std::string&, Span)>;

/// Visits each name that the expression uses as a value and does not bind itself.
void forEachName(const File& file, ExprId expression, NameVisitor visit);

/// The same, but also those that it binds, and the functions that it calls.
void forEachNameWithin(const File& file, ExprId expression, NameVisitor visit);

/// The ways in which control can leave a statement or a block.
struct Exits {
    bool fallsThrough = true;
    bool breaks = false;
    bool continues = false;
    bool returns = false;
};

Exits exitsOf(const File& file, StmtId statement);
Exits exitsOf(const File& file, std::span<const StmtId> block);

} // namespace arrayc::ast
