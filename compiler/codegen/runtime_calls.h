#pragma once

// Calls of the functions of `runtime/abi.h`.

#include "ir/function.h"

#include <llvm/IR/IRBuilder.h>

namespace arrayc::codegen {

/// `name` is without `arrayc_rt_`.
llvm::Value* callRuntime(llvm::IRBuilder<>& builder, llvm::StringRef name, llvm::Type* result,
                         llvm::ArrayRef<llvm::Value*> arguments);

llvm::Value* callFail(llvm::IRBuilder<>& builder, ir::Status status, llvm::StringRef message,
                      llvm::SmallVector<llvm::Value*> numbers = {});

/// An array on the stack, with each value in the low bytes of an `i64`.
llvm::Value* packWords(llvm::IRBuilder<>& builder, llvm::ArrayRef<llvm::Value*> values);

llvm::Value* emitPrint(llvm::IRBuilder<>& builder, const ir::Function& function, const ir::Op& op,
                       llvm::ArrayRef<llvm::Value*> operands);

llvm::Value* emitTrace(llvm::IRBuilder<>& builder, const ir::Function& function, const ir::Op& op,
                       llvm::ArrayRef<llvm::Value*> operands);

} // namespace arrayc::codegen
