#include "codegen/exports.h"

#include "codegen/records.h"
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

/// An `arrayc_rt_export`.
llvm::Constant* describe(const Output& output, const ir::Signature& signature, llvm::Function* code,
                         llvm::Constant* deviceModule) {
    llvm::Module& module = output.module;
    std::string hostBytes;
    for (const ir::Slot& slot : signature.slots) {
        const size_t count = slot.role == ir::Slot::Role::Strides ? (&slot - 1)->dimensions.size() : 1;
        hostBytes += static_cast<char>(slot.isOnHost() ? count * ir::bytesOf(slot.element) : 0);
    }
    return addRecords(module, {addText(module, signature.name), callerOf(output, code), orNull(module, deviceModule),
                               wordFor(module, hostBytes.size()), addText(module, hostBytes)});
}

/// A C function that hands the export and its arguments to the runtime, behind a context if it `takesContext`.
llvm::Function* emitHandOver(const Output& output, const std::string& name, llvm::Function* code,
                             llvm::Constant* described, bool takesContext) {
    llvm::SmallVector<llvm::Type*> parameters(code->getFunctionType()->params());
    parameters.insert(parameters.begin(), takesContext ? 1 : 0, described->getType());
    llvm::Function* entry = addFunction(output, parameters, name);
    entry->setLinkage(llvm::GlobalValue::ExternalLinkage);
    llvm::IRBuilder<> builder(&entry->getEntryBlock());
    const llvm::SmallVector<Value*> given(llvm::make_pointer_range(entry->args()));
    llvm::SmallVector<Value*> arguments = {described,
                                           packWords(builder, llvm::ArrayRef(given).take_back(code->arg_size()))};
    arguments.insert(arguments.begin(), given.begin(), given.end() - code->arg_size());
    builder.CreateRet(callRuntime(builder, takesContext ? "queue" : "device_run", builder.getInt32Ty(), arguments));
    return entry;
}

} // namespace

llvm::Constant* embed(llvm::Module& module, const DeviceCode& code) {
    std::vector<llvm::Constant*> kernels;
    for (const DeviceCode::Entry& kernel : code.kernels) {
        kernels.insert(kernels.end(), {addText(module, kernel.name), addText(module, kernel.parameters),
                                       wordFor(module, kernel.mayFail ? 1 : 0)});
    }
    std::vector<llvm::Constant*> failures;
    for (const auto& [status, message] : code.failures) {
        failures.insert(failures.end(), {wordFor(module, static_cast<uint64_t>(status)), addText(module, message)});
    }
    auto* runner = llvm::cast<llvm::GlobalVariable>(
        module.getOrInsertGlobal(code.device == Device::Cuda ? "arrayc_rt_cuda" : "arrayc_rt_opencl",
                                 llvm::Type::getInt64Ty(module.getContext())));
    runner->setVisibility(llvm::GlobalValue::HiddenVisibility);
    return addRecords(module, {runner, addText(module, code.text), wordFor(module, code.kernels.size()),
                               addRecords(module, kernels), addRecords(module, failures)});
}

llvm::Function* emitChoice(const Output& output, const Versions& versions, const std::string& entryName) {
    llvm::LLVMContext& context = output.module.getContext();
    const ir::Function& first = versions.front().function;
    const std::string& name = first.signature.name;
    llvm::Function* entry = addFunction(output, parametersOf(context, first), entryName);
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

llvm::Function* emitExport(const Output& output, const Versions& versions, llvm::Constant* deviceModule) {
    const ir::Signature& signature = versions.front().function.signature;
    llvm::Function* code = emitChoice(output, versions, signature.name + (deviceModule != nullptr ? ".host" : ""));
    llvm::Constant* described = describe(output, signature, code, deviceModule);
    emitHandOver(output, signature.queuedName(), code, described, true);
    if (deviceModule != nullptr) {
        return emitHandOver(output, signature.name, code, described, false);
    }
    code->setLinkage(llvm::GlobalValue::ExternalLinkage);
    return code;
}

llvm::Function* callerOf(const Output& output, llvm::Function* callee) {
    const std::string name = callee->getName().str() + ".words";
    if (llvm::Function* known = output.module.getFunction(name)) {
        return known;
    }
    llvm::Function* caller = addFunction(output, {llvm::PointerType::getUnqual(output.module.getContext())}, name);
    llvm::IRBuilder<> builder(&caller->getEntryBlock());
    llvm::SmallVector<Value*> arguments;
    for (const llvm::Argument& parameter : callee->args()) {
        arguments.push_back(
            builder.CreateLoad(parameter.getType(), builder.CreateConstGEP1_64(builder.getInt64Ty(), caller->getArg(0),
                                                                               parameter.getArgNo())));
    }
    builder.CreateRet(builder.CreateCall(callee, arguments));
    return caller;
}

} // namespace arrayc::codegen
