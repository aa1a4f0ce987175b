#pragma once

// LLVM instructions for the operations that have no regions and cannot fail.

#include "ir/function.h"
#include "lower/target.h"

#include <llvm/IR/IRBuilder.h>

namespace arrayc::codegen {

/// An array is a pointer, and a `bool` is `i1`.
llvm::Type* typeFor(llvm::LLVMContext& context, ir::Type type);
/// In memory a `bool` is `i8`.
llvm::Type* storedTypeFor(llvm::LLVMContext& context, ir::Type type);
llvm::Constant* constantFor(llvm::Type* type, uint64_t bits);

/// A pure operation, given its operands.
llvm::Value* emitArithmetic(llvm::IRBuilder<>& builder, lower::Target target, const ir::Function& function,
                            const ir::Op& op, llvm::ArrayRef<llvm::Value*> operands);
llvm::Value* emitSaturatingMultiply(llvm::IRBuilder<>& builder, llvm::Value* left, llvm::Value* right);

/// A `Read`, whose result it gives, or a `Write`.
llvm::Value* emitAccess(llvm::IRBuilder<>& builder, lower::Target target, const ir::Function& function,
                        const ir::Op& op, llvm::ArrayRef<llvm::Value*> operands);

/// A `ReadRun`, whose results it gives, or a `WriteRun`.
llvm::SmallVector<llvm::Value*> emitRun(llvm::IRBuilder<>& builder, const ir::Function& function, const ir::Op& op,
                                        llvm::ArrayRef<llvm::Value*> operands);

llvm::Value* emitPrefetch(llvm::IRBuilder<>& builder, ir::Element element, llvm::Value* array, llvm::Value* offset);

/// An `Extern`. Of vectors, it is a call for each lane whose guard holds.
llvm::Value* emitExtern(llvm::IRBuilder<>& builder, const ir::Function& function, const ir::Op& op,
                        llvm::ArrayRef<llvm::Value*> operands);

/// Stack memory for the whole of the function that the builder is in.
llvm::Value* emitStackSlot(llvm::IRBuilder<>& builder, llvm::Type* type, unsigned alignment = 8);

} // namespace arrayc::codegen
