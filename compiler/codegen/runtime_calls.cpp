#include "codegen/runtime_calls.h"

#include "codegen/instructions.h"

#include <llvm/IR/Module.h>

namespace arrayc::codegen {

using llvm::Value;

Value* callRuntime(llvm::IRBuilder<>& builder, llvm::StringRef name, llvm::Type* result,
                   llvm::ArrayRef<Value*> arguments) {
    llvm::SmallVector<llvm::Type*> types;
    for (const Value* argument : arguments) {
        types.push_back(argument->getType());
    }
    llvm::Module& module = *builder.GetInsertBlock()->getModule();
    llvm::FunctionCallee callee =
        module.getOrInsertFunction(("arrayc_rt_" + name).str(), llvm::FunctionType::get(result, types, false));
    llvm::cast<llvm::Function>(callee.getCallee())->setVisibility(llvm::GlobalValue::HiddenVisibility);
    llvm::CallInst* call = builder.CreateCall(callee, arguments);
    for (unsigned position = 0; position < types.size(); ++position) {
        if (types[position]->isIntegerTy(32)) {
            call->addParamAttr(position, llvm::Attribute::SExt);
        }
    }
    return call;
}

Value* callFail(llvm::IRBuilder<>& builder, ir::Status status, llvm::StringRef message,
                llvm::SmallVector<Value*> numbers) {
    numbers.resize(2, builder.getInt64(0));
    return callRuntime(
        builder, "fail", builder.getInt32Ty(),
        {builder.getInt32(static_cast<uint32_t>(status)), builder.CreateGlobalString(message), numbers[0], numbers[1]});
}

Value* packWords(llvm::IRBuilder<>& builder, llvm::ArrayRef<Value*> values) {
    Value* words = emitStackSlot(builder, llvm::ArrayType::get(builder.getInt64Ty(), values.size()));
    for (const auto [position, value] : llvm::enumerate(values)) {
        builder.CreateStore(value, builder.CreateConstGEP1_64(builder.getInt64Ty(), words, position));
    }
    return words;
}

Value* emitPrint(llvm::IRBuilder<>& builder, const ir::Function& function, const ir::Op& op,
                 llvm::ArrayRef<Value*> operands) {
    if (operands.empty()) {
        return op.text.empty()
                   ? callRuntime(builder, "print_end", builder.getVoidTy(), {})
                   : callRuntime(builder, "print_text", builder.getVoidTy(), {builder.CreateGlobalString(op.text)});
    }
    ir::Type type = function.typeOf(op.operands[0]);
    // An axis that has no extent here holds the parts of complex numbers.
    if (type.rank == operands.size()) {
        type = ir::Type::array(ir::complexOf(type.element), type.rank - 1);
    }
    Value* shape = emitStackSlot(builder, llvm::ArrayType::get(builder.getInt64Ty(), ir::maximumRank));
    for (size_t axis = 0; axis < type.rank; ++axis) {
        builder.CreateStore(operands[axis + 1], builder.CreateConstGEP1_64(builder.getInt64Ty(), shape, axis));
    }
    return callRuntime(builder, "print_values", builder.getVoidTy(),
                       {builder.getInt32(ir::nameOf(type.element).front()), builder.getInt32(ir::bytesOf(type.element)),
                        builder.getInt32(type.rank), shape, operands[0]});
}

Value* emitTrace(llvm::IRBuilder<>& builder, const ir::Function& function, const ir::Op& op,
                 llvm::ArrayRef<Value*> operands) {
    const ir::Type type = function.typeOf(op.operands[1]);
    llvm::SmallVector<Value*> arguments = {builder.CreateGlobalString(op.text),
                                           builder.getInt32(ir::nameOf(type.element).front()),
                                           builder.getInt32(ir::bytesOf(type.element)), builder.getInt32(type.lanes)};
    for (size_t position = 0; position < operands.size(); ++position) {
        llvm::Type* stored = storedTypeFor(builder.getContext(), function.typeOf(op.operands[position]));
        builder.CreateStore(builder.CreateZExtOrBitCast(operands[position], stored),
                            arguments.emplace_back(emitStackSlot(builder, stored)));
    }
    if (operands.size() == 2) {
        arguments.push_back(llvm::ConstantPointerNull::get(builder.getPtrTy()));
    }
    return callRuntime(builder, "trace", builder.getVoidTy(), arguments);
}

} // namespace arrayc::codegen
