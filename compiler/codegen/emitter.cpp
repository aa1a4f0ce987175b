#include "codegen/emitter.h"

#include "codegen/instructions.h"
#include "codegen/regions.h"
#include "codegen/runtime_calls.h"
#include "ir/walk.h"

#include <fmt/format.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/MDBuilder.h>

namespace arrayc::codegen {

using ir::Op;
using ir::Opcode;
using ir::ValueId;
using llvm::BasicBlock;
using llvm::Value;

namespace {

/// Fills one LLVM function, which returns a status: a version of an export, or a task of one.
class Emitter final : RegionEmitter {
public:
    Emitter(const ir::Function& function, llvm::Function* output, lower::Target target, const Output& whole, Span start)
        : RegionEmitter(function, output, whole.debug), target(target), whole(whole),
          frame(emitStackSlot(builder, builder.getPtrTy())), exit(newBlock()),
          status(llvm::IRBuilder<>(exit).CreatePHI(builder.getInt32Ty(), 0)) {
        whole.debug.startFunction(builder, start);
        builder.CreateStore(llvm::ConstantPointerNull::get(builder.getPtrTy()), frame);
    }

    void emitFunction() {
        for (const auto [parameter, argument] : llvm::zip(function[ir::Function::body].parameters, output->args())) {
            values[parameter] =
                function.elementOf(parameter) == ir::Element::Bool ? builder.CreateIsNotNull(&argument) : &argument;
        }
        emitBody(ir::Function::body);
    }

private:
    void emitBody(ir::RegionId region) {
        emitRegion(region);
        leave(builder.getInt32(0));
        builder.SetInsertPoint(exit);
        if (allocates) {
            BasicBlock* freeing = newBlock();
            BasicBlock* freed = newBlock();
            builder.CreateCondBr(builder.CreateIsNull(builder.CreateLoad(builder.getPtrTy(), frame)), freed, freeing);
            builder.SetInsertPoint(freeing);
            callRuntime(builder, "free_all", builder.getVoidTy(), {frame});
            builder.CreateBr(freed);
            builder.SetInsertPoint(freed);
        }
        builder.CreateRet(status);
    }

    void leave(Value* result) {
        status->addIncoming(result, builder.GetInsertBlock());
        builder.CreateBr(exit);
    }

    /// Leaves the function, with the status that `fail` gives, if the condition holds.
    void leaveIf(Value* condition, llvm::function_ref<Value*()> fail) {
        BasicBlock* failed = newBlock();
        BasicBlock* passed = newBlock();
        builder.CreateCondBr(condition, failed, passed,
                             llvm::MDBuilder(builder.getContext()).createUnlikelyBranchWeights());
        builder.SetInsertPoint(failed);
        leave(fail());
        builder.SetInsertPoint(passed);
    }

    Value* emitSimple(ir::OpId id, const Operands& operands) override {
        const Op& op = function[id];
        switch (op.code) {
        case Opcode::Parallel:
            emitParallel(id, operands[0]);
            return nullptr;
        case Opcode::ReadRun:
        case Opcode::WriteRun:
            for (const auto [column, vector] : llvm::zip(op.results, emitRun(builder, function, op, operands))) {
                values[column] = vector;
            }
            return nullptr;
        case Opcode::DeviceCall:
            return emitDeviceCall(op, operands);
        case Opcode::Read:
        case Opcode::Write:
            return emitAccess(builder, target, function, op, operands);
        case Opcode::Allocate:
            return emitAllocate(op, operands);
        case Opcode::Table:
            return emitTable(op, 0);
        case Opcode::View:
        case Opcode::Detach:
            return operands.back();
        case Opcode::Snapshot:
            return emitSnapshot(operands[0], operands[1], operands[2], operands[3]);
        case Opcode::Sort:
        case Opcode::ArgSort:
            return emitSort(op, operands);
        case Opcode::Extern:
            return emitExtern(builder, function, op, operands);
        case Opcode::Call:
            return emitRoutineCall(op, operands);
        case Opcode::Address:
            return builder.CreatePtrToInt(operands[0], builder.getInt64Ty());
        case Opcode::Free:
            return callRuntime(builder, "free", builder.getVoidTy(), {frame, operands[0]});
        case Opcode::Prefetch:
            return emitPrefetch(builder, function.elementOf(op.operands[0]), operands[0], operands[1]);
        case Opcode::Fence:
            // Elsewhere, streamed stores are ordered like any others.
            return target.isX86() ? builder.CreateIntrinsic(llvm::Intrinsic::x86_sse_sfence, {}, {}) : nullptr;
        case Opcode::Check:
            emitCheck(op, operands);
            return nullptr;
        case Opcode::Print:
            return emitPrint(builder, function, op, operands);
        case Opcode::Trace:
            return emitTrace(builder, function, op, operands);
        case Opcode::Enter:
            return nullptr;
        default:
            return emitArithmetic(builder, target, function, op, operands);
        }
    }

    Value* allocate(Value* bytes) {
        allocates = true;
        Value* block = callRuntime(builder, "allocate", builder.getPtrTy(), {frame, bytes});
        leaveIf(builder.CreateIsNull(block), [&] {
            return callFail(builder, ir::Status::Memory,
                            function.signature.name + ": there is no memory for an array of %d bytes", {bytes});
        });
        return block;
    }

    Value* emitAllocate(const Op& op, const Operands& extents) {
        const int size = ir::bytesOf(function.elementOf(op.result()));
        if (op.onStack) {
            const int64_t bytes = function.constantSizeOf(op.operands).value_or(0) * size;
            return emitStackSlot(builder, llvm::ArrayType::get(builder.getInt8Ty(), bytes),
                                 bytes >= lower::stackArrayAlignment ? lower::stackArrayAlignment : size);
        }
        Value* bytes = builder.getInt64(size);
        for (Value* extent : extents) {
            bytes = emitSaturatingMultiply(builder, bytes, extent);
        }
        return allocate(bytes);
    }

    Value* emitSnapshot(Value* condition, Value* original, Value* bytes, Value* below) {
        BasicBlock* before = builder.GetInsertBlock();
        BasicBlock* copying = newBlock();
        BasicBlock* after = newBlock();
        builder.CreateCondBr(condition, copying, after);
        builder.SetInsertPoint(copying);
        Value* copy = allocate(bytes);
        builder.CreateMemCpy(copy, {}, builder.CreatePtrAdd(original, builder.CreateNeg(below)), {}, bytes);
        copy = builder.CreatePtrAdd(copy, below);
        BasicBlock* copied = builder.GetInsertBlock();
        builder.CreateBr(after);
        builder.SetInsertPoint(after);
        llvm::PHINode* pointer = builder.CreatePHI(builder.getPtrTy(), 2);
        pointer->addIncoming(original, before);
        pointer->addIncoming(copy, copied);
        return pointer;
    }

    // No vector register survives a call, so passing the lanes in memory costs little.
    Value* emitRoutineCall(const Op& op, const Operands& operands) {
        llvm::Type* type = typeOf(op.result());
        Operands& slots = routineSlots[type];
        while (slots.size() <= operands.size()) {
            slots.push_back(emitStackSlot(builder, type));
        }
        for (const auto [operand, slot] : llvm::zip(operands, slots)) {
            builder.CreateStore(operand, slot);
        }
        builder.CreateCall(output->getParent()->getFunction(op.text),
                           llvm::ArrayRef(slots).take_front(operands.size() + 1));
        return builder.CreateLoad(type, slots[operands.size()]);
    }

    Value* emitSort(const Op& op, const Operands& operands) {
        const bool inPlace = op.code == Opcode::Sort;
        const ir::Element element = inPlace ? function.elementOf(op.operands[0]) : static_cast<ir::Element>(op.number);
        Value* result = callRuntime(builder, inPlace ? "sort" : "argsort", builder.getInt32Ty(),
                                    {builder.getInt32(ir::nameOf(element).front()),
                                     builder.getInt32(ir::bytesOf(element)), operands[0], operands[1], operands[2]});
        leaveIf(builder.CreateIsNotNull(result), [&] { return result; });
        return nullptr;
    }

    Value* emitDeviceCall(const Op& op, const Operands& operands) {
        Operands arguments(operands.begin(), operands.end() - op.number);
        if (op.number > 0) {
            arguments.push_back(packWords(builder, llvm::ArrayRef(operands).take_back(op.number)));
        }
        if (!op.results.empty()) {
            arguments.push_back(emitStackSlot(builder, typeOf(op.result())));
        }
        Value* result = callRuntime(builder, "device_" + op.text, builder.getInt32Ty(), arguments);
        leaveIf(builder.CreateIsNotNull(result), [&] { return result; });
        return op.results.empty() ? nullptr : builder.CreateLoad(typeOf(op.result()), arguments.back());
    }

    void emitCheck(const Op& op, const Operands& operands) {
        Value* fails = builder.CreateAnd(operands[0], builder.CreateNot(operands[1]));
        const unsigned lanes = function.typeOf(op.operands[0]).lanes;
        leaveIf(lanes > 1 ? builder.CreateOrReduce(fails) : fails, [&] {
            Operands numbers(operands.begin() + 2, operands.end());
            for (Value*& number : numbers) {
                if (lanes > 1) {
                    Value* bits = builder.CreateBitCast(fails, builder.getIntNTy(lanes));
                    number = builder.CreateExtractElement(
                        number, builder.CreateBinaryIntrinsic(llvm::Intrinsic::cttz, bits, builder.getTrue()));
                }
            }
            return callFail(builder, op.status, op.text, numbers);
        });
    }

    void emitParallel(ir::OpId id, Value* count) {
        const ir::Values captured = freeValues(function, id);
        llvm::SmallVector<llvm::Type*> fields;
        for (const ValueId value : captured) {
            fields.push_back(typeOf(value));
        }
        llvm::StructType* layout = llvm::StructType::get(builder.getContext(), fields);
        llvm::Function* task = addFunction(whole, {builder.getPtrTy(), builder.getInt64Ty(), builder.getInt64Ty()},
                                           output->getName() + "." + function[id].text, target);
        Emitter inner(function, task, target, whole, function[id].span);
        Value* context = emitStackSlot(builder, layout);
        for (unsigned field = 0; field < captured.size(); ++field) {
            builder.CreateStore(values.at(captured[field]), builder.CreateStructGEP(layout, context, field));
            inner.values[captured[field]] =
                inner.builder.CreateLoad(fields[field], inner.builder.CreateStructGEP(layout, task->getArg(0), field));
        }
        const ir::RegionId body = function[id].body();
        inner.values[function[body].parameters[0]] = task->getArg(1);
        inner.values[function[body].parameters[1]] = task->getArg(2);
        inner.emitBody(body);
        Value* result = callRuntime(builder, "parallel_for", builder.getInt32Ty(), {task, context, count});
        leaveIf(builder.CreateIsNotNull(result), [&] { return result; });
    }

    lower::Target target;
    const Output& whole;
    /// The scratch memory that is live.
    Value* frame;
    BasicBlock* exit;
    llvm::PHINode* status;
    bool allocates = false;
    std::unordered_map<llvm::Type*, Operands> routineSlots;
};

} // namespace

llvm::Function* addFunction(const Output& output, llvm::ArrayRef<llvm::Type*> parameters, const llvm::Twine& name,
                            std::optional<lower::Target> target) {
    llvm::Type* status = llvm::Type::getInt32Ty(output.module.getContext());
    llvm::Function* function = addFunction(output, llvm::FunctionType::get(status, parameters, false), name, target);
    // On POWER an `int` fills its register.
    function->addRetAttr(llvm::Attribute::SExt);
    return function;
}

llvm::Function* addFunction(const Output& output, llvm::FunctionType* type, const llvm::Twine& name,
                            std::optional<lower::Target> target) {
    llvm::Module& module = output.module;
    llvm::Function* function = llvm::Function::Create(type, llvm::GlobalValue::InternalLinkage, name, module);
    function->addFnAttr("target-cpu", oldestCpuOf(target.value_or(lower::Target{output.machine.architecture()})));
    function->addFnAttr("tune-cpu", output.machine.tuning);
    function->addFnAttr("prefer-vector-width", "512");
    function->addFnAttr("min-legal-vector-width", "512");
    function->addFnAttr("probe-stack", "inline-asm");
    function->addFnAttr(llvm::Attribute::NoUnwind);
    if (target && target->effort == lower::Effort::Least) {
        function->addFnAttr(llvm::Attribute::NoInline);
        function->addFnAttr(llvm::Attribute::OptimizeNone);
    }
    function->setUWTableKind(llvm::UWTableKind::Async);
    BasicBlock::Create(module.getContext(), "", function);
    return function;
}

llvm::SmallVector<llvm::Type*> parametersOf(llvm::LLVMContext& context, const ir::Function& function) {
    llvm::SmallVector<llvm::Type*> parameters;
    for (const ValueId parameter : function[ir::Function::body].parameters) {
        parameters.push_back(storedTypeFor(context, function.typeOf(parameter)));
    }
    return parameters;
}

llvm::Function* define(const Output& output, const ir::Function& function, const std::string& name,
                       lower::Target target) {
    llvm::Function* code = addFunction(output, parametersOf(output.module.getContext(), function), name, target);
    Emitter(function, code, target, output, function.signature.span).emitFunction();
    return code;
}

} // namespace arrayc::codegen
