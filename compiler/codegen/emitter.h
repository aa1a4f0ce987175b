#pragma once

#include "codegen/codegen.h"

#include <llvm/IR/Module.h>

namespace arrayc::codegen {

/// Adds the C function of an export to the module, and the code of each version.
void emitExport(llvm::Module& module, const Versions& versions, const Machine& machine);

} // namespace arrayc::codegen
