#pragma once

// Everything after the checks of the program.

#include "codegen/python.h"
#include "driver/options.h"
#include "ir/module.h"
#include "support/diagnostics.h"

namespace arrayc {

struct Translation {
    /// The text that `--emit` asked for, or else the bytes of an object file.
    std::string content;
    /// That of `--explain`.
    std::string explanation;
};

/// Reports the directives that cannot be applied, whatever the options, and changes nothing.
void checkSchedules(const Options& options, const ir::Module& module, Diagnostics& diagnostics);

/// Only a schedule can make it report an error.
Translation translate(const Options& options, ir::Module module, const Sources& sources, Diagnostics& diagnostics,
                      const codegen::PythonModule* python = nullptr);

std::string printExports(const ir::Module& module);

} // namespace arrayc
