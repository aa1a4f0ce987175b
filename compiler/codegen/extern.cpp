#include "codegen/instructions.h"

#include <llvm/IR/Module.h>

namespace arrayc::codegen {

using llvm::BasicBlock;
using llvm::Value;

namespace {

Value* callOnScalars(llvm::IRBuilder<>& builder, const ir::Function& function, const ir::Op& op,
                     llvm::ArrayRef<Value*> arguments) {
    llvm::SmallVector<llvm::Type*> types;
    for (const Value* argument : arguments) {
        types.push_back(argument->getType());
    }
    llvm::Type* result = typeFor(builder.getContext(), ir::Type::scalar(function.elementOf(op.result())));
    llvm::Module& module = *builder.GetInsertBlock()->getModule();
    llvm::CallInst* call = builder.CreateCall(
        module.getOrInsertFunction(op.text, llvm::FunctionType::get(result, types, false)), arguments);
    // The function may be the user's own, whatever it is called.
    call->addFnAttr(llvm::Attribute::NoBuiltin);
    for (unsigned position = 0; position < arguments.size(); ++position) {
        const ir::Element element = function.elementOf(op.operands[position + 1]);
        if (!ir::isFloat(element) && ir::bytesOf(element) < 8) {
            call->addParamAttr(position, ir::isSigned(element) ? llvm::Attribute::SExt : llvm::Attribute::ZExt);
        }
    }
    return call;
}

} // namespace

Value* emitExtern(llvm::IRBuilder<>& builder, const ir::Function& function, const ir::Op& op,
                  llvm::ArrayRef<Value*> operands) {
    const ir::Type type = function.typeOf(op.result());
    if (type.lanes == 1) {
        return callOnScalars(builder, function, op, operands.drop_front());
    }
    // No vector register survives a call, so the lanes wait in memory.
    llvm::Type* stored = storedTypeFor(builder.getContext(), type);
    llvm::SmallVector<Value*> slots;
    for (size_t position = 0; position < operands.size(); ++position) {
        llvm::Type* own = storedTypeFor(builder.getContext(), function.typeOf(op.operands[position]));
        builder.CreateStore(builder.CreateZExtOrBitCast(operands[position], own),
                            slots.emplace_back(emitStackSlot(builder, own)));
    }
    Value* results = emitStackSlot(builder, stored);
    builder.CreateStore(llvm::Constant::getNullValue(stored), results);

    BasicBlock* before = builder.GetInsertBlock();
    const auto newBlock = [&] { return BasicBlock::Create(builder.getContext(), "", before->getParent()); };
    BasicBlock* testing = newBlock();
    BasicBlock* calling = newBlock();
    BasicBlock* next = newBlock();
    BasicBlock* after = newBlock();
    builder.CreateBr(testing);

    builder.SetInsertPoint(testing);
    llvm::PHINode* lane = builder.CreatePHI(builder.getInt64Ty(), 2);
    llvm::SmallVector<Value*> scalars;
    for (size_t position = 0; position < operands.size(); ++position) {
        llvm::Type* element =
            storedTypeFor(builder.getContext(), function.typeOf(op.operands[position]))->getScalarType();
        Value* loaded = builder.CreateLoad(element, builder.CreateGEP(element, slots[position], lane));
        scalars.push_back(builder.CreateTruncOrBitCast(loaded, operands[position]->getType()->getScalarType()));
    }
    builder.CreateCondBr(scalars[0], calling, next);

    builder.SetInsertPoint(calling);
    Value* result = callOnScalars(builder, function, op, llvm::ArrayRef(scalars).drop_front());
    builder.CreateStore(builder.CreateZExtOrBitCast(result, stored->getScalarType()),
                        builder.CreateGEP(stored->getScalarType(), results, lane));
    builder.CreateBr(next);

    builder.SetInsertPoint(next);
    Value* following = builder.CreateAdd(lane, builder.getInt64(1));
    lane->addIncoming(builder.getInt64(0), before);
    lane->addIncoming(following, next);
    builder.CreateCondBr(builder.CreateICmpEQ(following, builder.getInt64(type.lanes)), after, testing);

    builder.SetInsertPoint(after);
    return builder.CreateTruncOrBitCast(builder.CreateLoad(stored, results), typeFor(builder.getContext(), type));
}

} // namespace arrayc::codegen
