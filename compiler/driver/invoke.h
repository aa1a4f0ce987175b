#pragma once

#include "driver/loading.h"

namespace arrayc {

/// `arrayc run` and `arrayc bench`: compiles one export, loads it into this process and calls it. Gives false if it
/// reported an error.
bool invoke(const Options& options, const Invocation& invocation, const Loaded& loaded, Sources& sources,
            Diagnostics& diagnostics);

} // namespace arrayc
