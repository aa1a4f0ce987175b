#include "codegen/exports.h"

#include "codegen/runtime_calls.h"

#include <fmt/format.h>

namespace arrayc::codegen {

using llvm::BasicBlock;
using llvm::Value;

namespace {

/// The first call finds the level and starts again, so that the others save no registers around a call.
Value* emitLevel(llvm::IRBuilder<>& builder, llvm::ArrayRef<Value*> arguments) {
    llvm::Function* entry = builder.GetInsertBlock()->getParent();
    auto* variable = llvm::cast<llvm::GlobalVariable>(
        entry->getParent()->getOrInsertGlobal("arrayc_rt_known_level", builder.getInt32Ty()));
    variable->setVisibility(llvm::GlobalValue::HiddenVisibility);
    llvm::LoadInst* level = builder.CreateAlignedLoad(builder.getInt32Ty(), variable, llvm::Align(4));
    level->setAtomic(llvm::AtomicOrdering::Monotonic);
    BasicBlock* unknown = BasicBlock::Create(builder.getContext(), "", entry);
    BasicBlock* known = BasicBlock::Create(builder.getContext(), "", entry);
    builder.CreateCondBr(builder.CreateIsNull(level), unknown, known);
    builder.SetInsertPoint(unknown);
    callRuntime(builder, "cpu_level", builder.getInt32Ty(), {});
    builder.CreateRet(builder.CreateCall(entry, arguments));
    builder.SetInsertPoint(known);
    return level;
}

} // namespace

llvm::Function* emitExport(const Output& output, const Versions& versions) {
    llvm::LLVMContext& context = output.module.getContext();
    const ir::Function& first = versions.front().function;
    const std::string& name = first.signature.name;
    llvm::Function* entry = addFunction(output, parametersOf(context, first), name, {});
    entry->setLinkage(llvm::GlobalValue::ExternalLinkage);
    llvm::IRBuilder<> builder(&entry->getEntryBlock());
    output.debug.startFunction(builder, first.signature.span);
    const llvm::SmallVector<Value*> arguments(llvm::make_pointer_range(entry->args()));
    Value* level = emitLevel(builder, arguments);
    for (const auto& [target, function, routines] : llvm::reverse(versions)) {
        for (const ir::Function& routine : routines) {
            define(output, routine, routine.signature.name, target);
        }
        llvm::Function* code = define(output, function, fmt::format("{}.v{}", name, target.level), target);
        BasicBlock* suits = BasicBlock::Create(context, "", entry);
        BasicBlock* tooOld = BasicBlock::Create(context, "", entry);
        builder.CreateCondBr(builder.CreateICmpSGE(level, builder.getInt32(target.level)), suits, tooOld);
        builder.SetInsertPoint(suits);
        llvm::CallInst* call = builder.CreateCall(code, arguments);
        call->setTailCall();
        builder.CreateRet(call);
        builder.SetInsertPoint(tooOld);
    }
    builder.CreateRet(
        callFail(builder, ir::Status::Device, name + " was compiled for x86-64 level %d, and this CPU has level %d",
                 {builder.getInt64(versions.front().target.level), builder.CreateSExt(level, builder.getInt64Ty())}));
    return entry;
}

void emitCaller(const Output& output, llvm::Function* callee) {
    llvm::Function* caller =
        addFunction(output, {llvm::PointerType::getUnqual(output.module.getContext())}, callerName, {});
    caller->setLinkage(llvm::GlobalValue::ExternalLinkage);
    llvm::IRBuilder<> builder(&caller->getEntryBlock());
    llvm::SmallVector<Value*> arguments;
    for (const llvm::Argument& parameter : callee->args()) {
        arguments.push_back(
            builder.CreateLoad(parameter.getType(), builder.CreateConstGEP1_64(builder.getInt64Ty(), caller->getArg(0),
                                                                               parameter.getArgNo())));
    }
    builder.CreateRet(builder.CreateCall(callee, arguments));
}

} // namespace arrayc::codegen
