#pragma once

#include "check/program.h"
#include "driver/options.h"
#include "support/diagnostics.h"

namespace arrayc {

struct Loaded {
    check::Program program;
    /// The path of each file of the program.
    std::vector<std::string> paths;
};

/// Reads and parses the inputs, what they import, and the values of `-D`. A file is read once, however many paths lead
/// to it. The program is incomplete if an error was reported.
Loaded load(const Options& options, Sources& sources, Diagnostics& diagnostics);

} // namespace arrayc
