#pragma once

#include "ir/opcode.h"
#include "syntax/ast.h"

#include <deque>

namespace arrayc::check {

/// All that one compilation reads.
struct Program {
    struct File {
        ast::File tree;
        /// Positions in `files`.
        std::vector<size_t> imports;
        /// Only the exports of an input become C functions.
        bool isInput = false;
    };

    std::deque<File> files;
    /// Each holds one constant, which replaces every constant of its name.
    std::deque<ast::File> overrides;
    /// For exports that do not choose their own.
    ir::FloatMode floatMode = ir::FloatMode::Default;
};

} // namespace arrayc::check
