#pragma once

#include "support/diagnostics.h"
#include "syntax/ast.h"

#include <functional>
#include <map>
#include <span>

namespace arrayc::check {

/// A parsed file, and the declarations that it can see.
struct Unit {
    template <typename Node>
    struct Declared {
        const Unit* unit = nullptr;
        const Node* node = nullptr;
    };
    struct Names {
        std::map<std::string, Declared<ast::Function>, std::less<>> functions;
        std::map<std::string, Declared<ast::Constant>, std::less<>> constants;
    };

    const ast::File* file = nullptr;
    /// The files of the prelude share theirs.
    Names* names = nullptr;
    bool isPrelude = false;
};

/// Adds the unit's declarations to its names, and reports those that are there already.
void declareNames(const Unit& unit, Diagnostics& diagnostics);

/// Visits each name that the expression uses as a value and does not bind itself.
void forEachName(const ast::File& file, ast::ExprId expression,
                 const std::function<void(const std::string&, Span)>& visit);

/// The ways in which control can leave a statement or a block.
struct Exits {
    bool fallsThrough = true;
    bool breaks = false;
    bool continues = false;
    bool returns = false;
};

Exits exitsOf(const ast::File& file, ast::StmtId statement);
Exits exitsOf(const ast::File& file, std::span<const ast::StmtId> block);

} // namespace arrayc::check
