#pragma once

#include "codegen/emitter.h"

namespace arrayc::codegen {

/// An internal function that runs the best version for the CPU.
llvm::Function* emitChoice(const Output& output, const Versions& versions, const std::string& entryName);

/// Adds the `arrayc_rt_module` of the kernels.
llvm::Constant* embed(llvm::Module& module, const DeviceCode& code);

/// Adds the two C functions of an export, and its versions. Gives the plain one. `deviceModule` is null for the CPU.
llvm::Function* emitExport(const Output& output, const Versions& versions, llvm::Constant* deviceModule);

/// An internal function that calls `callee` with each argument from the low bytes of a word.
llvm::Function* callerOf(const Output& output, llvm::Function* callee);

} // namespace arrayc::codegen
