#pragma once

#include "ir/function.h"
#include "support/diagnostics.h"
#include "syntax/ast.h"

#include <array>
#include <deque>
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
        /// The names that two imports declare, with both places.
        std::map<std::string, std::array<Span, 2>, std::less<>> ambiguous;
    };

    const ast::File* file = nullptr;
    /// The files of the prelude share theirs.
    Names* names = nullptr;
    bool isPrelude = false;
    /// Of a file of IR text: the code of each function that `file` declares.
    std::span<const ir::Function> compiled;
};

/// Adds the unit's declarations to its names, and reports those that are there already.
void declareNames(const Unit& unit, Diagnostics& diagnostics);

/// Adds the declarations of imported files, except those that the file's own shadow.
void importNames(Unit::Names& names, std::span<const Unit::Names* const> imports);

/// The files of the prelude. They are parsed when a function is first asked for.
class Prelude {
public:
    Prelude(Sources& sources, Diagnostics& diagnostics) : sources(sources), diagnostics(diagnostics) {}

    /// With null members if there is none.
    Unit::Declared<ast::Function> find(const std::string& name);

private:
    Sources& sources;
    Diagnostics& diagnostics;
    Unit::Names names;
    std::deque<ast::File> files;
    std::deque<Unit> units;
};

} // namespace arrayc::check
