#pragma once

#include "syntax/dump.h"
#include "syntax/parser.h"

#include <string>

/// What the parser makes of a text, as the file `t.arr`.
struct Parsed {
    arrayc::Sources sources;
    arrayc::Diagnostics diagnostics;
    arrayc::ast::File tree;

    explicit Parsed(std::string text)
        : tree(arrayc::syntax::parse(sources, sources.add("t.arr", std::move(text)), diagnostics)) {}

    [[nodiscard]] std::string errors() const { return diagnostics.render(sources); }
    /// The errors if there are any, so that a failing comparison shows them.
    [[nodiscard]] std::string dump() const { return diagnostics.any() ? errors() : arrayc::syntax::dumpTree(tree); }
};

inline bool mentions(const std::string& text, std::string_view part) {
    return text.find(part) != std::string::npos;
}
