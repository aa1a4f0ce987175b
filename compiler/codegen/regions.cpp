#include "codegen/regions.h"

#include "codegen/instructions.h"

#include <llvm/Support/SaveAndRestore.h>

namespace arrayc::codegen {

using ir::Op;
using ir::Opcode;
using ir::ValueId;
using llvm::BasicBlock;
using llvm::Value;

BasicBlock* RegionEmitter::newBlock() {
    return BasicBlock::Create(output->getContext(), "", output);
}

llvm::Type* RegionEmitter::typeOf(ValueId value) {
    return typeFor(output->getContext(), function.typeOf(value));
}

Operands RegionEmitter::valuesOf(const ir::Values& ids) {
    Operands result;
    for (const ValueId id : ids) {
        const std::optional<uint64_t> bits = function[id].bits;
        result.push_back(bits ? constantFor(typeOf(id), *bits) : values.at(id));
    }
    return result;
}

Operands RegionEmitter::emitRegion(ir::RegionId region) {
    for (const ir::OpId id : function[region].ops) {
        const Op& op = function[id];
        const Operands operands = valuesOf(op.operands);
        debug.moveTo(builder, op.span);
        if (op.code == Opcode::If) {
            emitBranch(op, operands[0]);
        } else if (isLoop(op.code)) {
            emitLoop(op, operands);
        } else if (Value* result = emitSimple(id, operands); result != nullptr && !op.results.empty()) {
            values[op.result()] = result;
        }
    }
    return valuesOf(function[region].yields);
}

Value* RegionEmitter::emitTable(const Op& op, unsigned addressSpace) {
    const ir::Type type = function.typeOf(op.result());
    llvm::Type* element = storedTypeFor(builder.getContext(), ir::Type::scalar(type.element));
    std::vector<llvm::Constant*> elements;
    for (const ValueId constant : std::span(op.operands).subspan(type.rank)) {
        elements.push_back(constantFor(element, function[constant].bits.value_or(0)));
    }
    llvm::Constant* data = llvm::ConstantArray::get(llvm::ArrayType::get(element, elements.size()), elements);
    auto* table =
        new llvm::GlobalVariable(*output->getParent(), data->getType(), true, llvm::GlobalValue::PrivateLinkage, data,
                                 "table", nullptr, llvm::GlobalValue::NotThreadLocal, addressSpace);
    table->setUnnamedAddr(llvm::GlobalValue::UnnamedAddr::Global);
    return builder.CreateAddrSpaceCast(table, builder.getPtrTy());
}

std::vector<llvm::PHINode*> RegionEmitter::addPhis(BasicBlock* block, const ir::Values& ids) {
    std::vector<llvm::PHINode*> phis;
    for (const ValueId id : ids) {
        values[id] = phis.emplace_back(llvm::IRBuilder<>(block).CreatePHI(typeOf(id), 2));
    }
    return phis;
}

void RegionEmitter::feed(const std::vector<llvm::PHINode*>& phis, llvm::ArrayRef<Value*> incoming) {
    for (const auto [phi, value] : llvm::zip(phis, incoming)) {
        phi->addIncoming(value, builder.GetInsertBlock());
    }
}

void RegionEmitter::emitBranch(const Op& op, Value* condition) {
    const std::array arms = {newBlock(), newBlock()};
    BasicBlock* after = newBlock();
    builder.CreateCondBr(condition, arms[0], arms[1]);
    const std::vector<llvm::PHINode*> results = addPhis(after, op.results);
    for (const auto [block, region] : llvm::zip(arms, op.regions)) {
        const llvm::SaveAndRestore outer(handler, op.catches && block == arms[0] ? arms[1] : handler);
        builder.SetInsertPoint(block);
        feed(results, emitRegion(region));
        builder.CreateBr(after);
    }
    builder.SetInsertPoint(after);
}

void RegionEmitter::emitLoop(const Op& op, Operands operands) {
    Value* count = std::exchange(operands[0], builder.getInt64(0));
    BasicBlock* body = newBlock();
    BasicBlock* after = newBlock();
    const std::vector<llvm::PHINode*> state = addPhis(body, function[op.body()].parameters);
    const std::vector<llvm::PHINode*> results = addPhis(after, op.results);
    feed(state, operands);
    feed(results, llvm::ArrayRef(operands).drop_front());
    builder.CreateCondBr(builder.CreateICmpSGT(count, operands[0]), body, after);

    builder.SetInsertPoint(body);
    Operands next = emitRegion(op.body());
    debug.moveTo(builder, op.span);
    feed(results, next);
    next.insert(next.begin(), builder.CreateAdd(state[0], builder.getInt64(1), "", true, true));
    feed(state, next);
    Value* goesOn = count == builder.getInt64(INT64_MAX) ? builder.getTrue() : builder.CreateICmpNE(next[0], count);
    builder.CreateCondBr(op.code == Opcode::While ? builder.CreateAnd(next.back(), goesOn) : goesOn, body, after);
    builder.SetInsertPoint(after);
}

} // namespace arrayc::codegen
