#pragma once

#include "codegen/emitter.h"

namespace arrayc::codegen {

/// Adds the C function of an export, which it gives, and the code of each version.
llvm::Function* emitExport(const Output& output, const Versions& versions);

/// Adds the function that `Settings::addsCaller` describes.
void emitCaller(const Output& output, llvm::Function* callee);

} // namespace arrayc::codegen
