#pragma once

#include <llvm/IR/Function.h>
#include <llvm/Target/TargetMachine.h>

namespace arrayc::codegen {

/// Without mask registers, holds each mask in lanes as wide as the values that it compares and selects. LLVM would
/// pack it into one register and unpack it for each use. Runs last, since the clean-ups would undo it.
void widenMasks(llvm::Function& function, const llvm::TargetMachine& machine);

} // namespace arrayc::codegen
