#include "codegen/instructions.h"

namespace arrayc::codegen {

using ir::Element;

llvm::Type* typeFor(llvm::LLVMContext& context, ir::Type type) {
    if (type.isArray || type.element == Element::Pointer) {
        return llvm::PointerType::getUnqual(context);
    }
    llvm::Type* scalar =
        type.element == Element::F32 ? llvm::Type::getFloatTy(context)
        : type.element == Element::F64
            ? llvm::Type::getDoubleTy(context)
            : llvm::Type::getIntNTy(context, type.element == Element::Bool ? 1 : 8 * ir::bytesOf(type.element));
    return type.lanes == 1 ? scalar : llvm::FixedVectorType::get(scalar, type.lanes);
}

llvm::Type* storedTypeFor(llvm::LLVMContext& context, ir::Type type) {
    type.element = type.element == Element::Bool ? Element::U8 : type.element;
    return typeFor(context, type);
}

llvm::Constant* constantFor(llvm::Type* type, uint64_t bits) {
    if (type->isPointerTy()) {
        return llvm::Constant::getNullValue(type);
    }
    const llvm::APInt pattern = llvm::APInt(64, bits).trunc(type->getScalarSizeInBits());
    if (type->isIntOrIntVectorTy()) {
        return llvm::ConstantInt::get(type, pattern);
    }
    return llvm::ConstantFP::get(type, llvm::APFloat(type->getScalarType()->getFltSemantics(), pattern));
}

} // namespace arrayc::codegen
