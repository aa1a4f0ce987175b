#pragma once

// Constant data that the runtime reads as C structures.

#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

namespace arrayc::codegen {

inline llvm::Constant* addConstant(llvm::Module& module, llvm::Constant* value) {
    return new llvm::GlobalVariable(module, value->getType(), true, llvm::GlobalValue::PrivateLinkage, value);
}

inline llvm::Constant* addText(llvm::Module& module, llvm::StringRef text) {
    return addConstant(module, llvm::ConstantDataArray::getString(module.getContext(), text));
}

inline llvm::Constant* wordFor(llvm::Module& module, uint64_t number) {
    return llvm::ConstantInt::get(llvm::Type::getInt64Ty(module.getContext()), number);
}

/// The pointer, or null if there is none.
inline llvm::Constant* orNull(llvm::Module& module, llvm::Constant* pointer) {
    return pointer != nullptr ? pointer
                              : llvm::ConstantPointerNull::get(llvm::PointerType::getUnqual(module.getContext()));
}

/// The fields are all words or pointers, so several records in a row are an array.
inline llvm::Constant* addRecords(llvm::Module& module, llvm::ArrayRef<llvm::Constant*> fields) {
    return addConstant(module, llvm::ConstantStruct::getAnon(module.getContext(), fields));
}

} // namespace arrayc::codegen
