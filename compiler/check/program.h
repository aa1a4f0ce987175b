#pragma once

#include "ir/function.h"
#include "support/diagnostics.h"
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
        /// Of a file of IR text. The tree then only declares these functions.
        std::vector<ir::Function> compiled;
    };

    std::deque<File> files;
    /// Each holds one constant, which replaces every constant of its name.
    std::deque<ast::File> overrides;
    /// For exports that do not choose their own.
    ir::FloatMode floatMode = ir::FloatMode::Default;
    /// Whether each assignment of a scalar is to be printed.
    bool traces = false;
    /// Whether scans, folds and filters are to suit many thousands of threads.
    bool isForGpu = false;
};

/// Reads a file of IR text. It is empty if an error was reported.
Program::File readCompiled(const Sources& sources, FileId file, Diagnostics& diagnostics);

} // namespace arrayc::check
