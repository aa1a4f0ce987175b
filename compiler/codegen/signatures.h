#pragma once

#include "codegen/emitter.h"

namespace arrayc::codegen {

/// Adds the `arrayc_signature` of the export whose C function is `entry`, and the C function that gives it.
void emitSignature(const Output& output, const ir::Signature& signature, llvm::Function* entry, const Versions& shapes);

} // namespace arrayc::codegen
