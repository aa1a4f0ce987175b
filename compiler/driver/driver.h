#pragma once

#include "driver/options.h"

namespace arrayc {

/// Does what a parsed command line asks: reads the input, compiles, links, and writes the outputs. Gives false if it
/// printed errors; earlier outputs are then as they were.
bool execute(const Options& options);

} // namespace arrayc
