#pragma once

#include "codegen/codegen.h"
#include "codegen/debug_info.h"

#include <llvm/IR/Module.h>

namespace arrayc::codegen {

/// The module that is being made.
struct Output {
    llvm::Module& module;
    const Machine& machine;
    DebugInfo& debug;
};

/// An internal function that returns a status, with an empty first block. Without a target it runs on any CPU.
llvm::Function* addFunction(const Output& output, llvm::ArrayRef<llvm::Type*> parameters, const llvm::Twine& name,
                            std::optional<lower::Target> target = {});
/// The same with another result.
llvm::Function* addFunction(const Output& output, llvm::FunctionType* type, const llvm::Twine& name,
                            std::optional<lower::Target> target = {});

llvm::SmallVector<llvm::Type*> parametersOf(llvm::LLVMContext& context, const ir::Function& function);

/// Adds the code of a lowered function, and of its tasks.
llvm::Function* define(const Output& output, const ir::Function& function, const std::string& name,
                       lower::Target target);

} // namespace arrayc::codegen
