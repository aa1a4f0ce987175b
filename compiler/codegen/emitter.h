#pragma once

#include "codegen/codegen.h"
#include "codegen/debug_info.h"

#include <llvm/IR/Module.h>

namespace arrayc::codegen {

/// The module that is being made.
struct Output {
    llvm::Module& module;
    const std::string& tuning;
    DebugInfo& debug;
};

/// An internal function that returns a status, with an empty first block.
llvm::Function* addFunction(const Output& output, llvm::ArrayRef<llvm::Type*> parameters, const llvm::Twine& name,
                            lower::Target target);

llvm::SmallVector<llvm::Type*> parametersOf(llvm::LLVMContext& context, const ir::Function& function);

/// Adds the code of a lowered function, and of its tasks.
llvm::Function* define(const Output& output, const ir::Function& function, const std::string& name,
                       lower::Target target);

} // namespace arrayc::codegen
