#pragma once

#include "check/program.h"
#include "ir/module.h"

namespace arrayc {

/// For `--python`: gives the exports C names that clash with nothing, and adds the loops of the ufuncs.
void prepareForPython(const check::Program& program, ir::Module& module, Sources& sources, Diagnostics& diagnostics);

/// After all the checks, as for `-D`: adds the versions of dense loops for short rows.
void addShortLoops(ir::Module& module);

} // namespace arrayc
