#pragma once

// What LLVM does with a finished module, for any target.

#include "codegen/codegen.h"

#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

namespace arrayc::codegen {

/// Verifies the module, and runs the passes.
void optimize(llvm::Module& module, llvm::TargetMachine& targetMachine, const std::string& pipeline);

std::string write(llvm::Module& module, llvm::TargetMachine& targetMachine, Format format);

} // namespace arrayc::codegen
