#include "codegen/backend.h"
#include "codegen/instructions.h"
#include "codegen/regions.h"

#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>

namespace arrayc::codegen {

using ir::Op;
using ir::Opcode;
using llvm::BasicBlock;
using llvm::Value;

namespace {

constexpr const char* triple = "nvptx64-nvidia-cuda";
/// Pascal, with CUDA 9. A driver compiles this PTX for any later GPU.
constexpr const char* oldestGpu = "sm_60";
constexpr const char* ptxVersion = "+ptx60";
constexpr unsigned globalSpace = 1;
constexpr unsigned sharedSpace = 3;
constexpr auto relaxed = llvm::AtomicOrdering::Monotonic;

class KernelEmitter final : RegionEmitter {
public:
    KernelEmitter(const ir::Function& function, llvm::Function* output, DebugInfo& debug, DeviceCode& code)
        : RegionEmitter(function, output, debug), code(code), report(output->getArg(0)),
          launch(builder.CreateTrunc(output->getArg(1), builder.getInt32Ty())) {}

    void run() {
        const ir::Values& parameters = function[ir::Function::body].parameters;
        const auto special = [&](llvm::Intrinsic::ID id) {
            return builder.CreateZExt(builder.CreateIntrinsic(id, {}, {}), builder.getInt64Ty());
        };
        values[parameters[0]] = special(llvm::Intrinsic::nvvm_read_ptx_sreg_ctaid_x);
        values[parameters[1]] = special(llvm::Intrinsic::nvvm_read_ptx_sreg_tid_x);
        for (unsigned position = 2; position < parameters.size(); ++position) {
            values[parameters[position]] = output->getArg(position + 1);
        }
        BasicBlock* start = newBlock();
        handler = newBlock();
        llvm::IRBuilder<>(handler).CreateRetVoid();
        Value* failed = builder.CreateLoad(builder.getInt32Ty(), report);
        builder.CreateCondBr(builder.CreateOr(builder.CreateIsNull(failed), builder.CreateICmpEQ(failed, launch)),
                             start, handler);
        builder.SetInsertPoint(start);
        emitRegion(ir::Function::body);
        builder.CreateRetVoid();
    }

private:
    Value* emitSimple(ir::OpId id, const Operands& operands) override {
        const Op& op = function[id];
        switch (op.code) {
        case Opcode::Read:
        case Opcode::Write:
            return emitAccess(builder, lower::gpuTarget, function, op, operands);
        case Opcode::AtomicAdd:
            return builder.CreateAtomicRMW(llvm::AtomicRMWInst::Add, elementOf(op, operands), operands[2], {}, relaxed);
        case Opcode::CompareExchange:
            return emitExchange(op, operands);
        case Opcode::Barrier:
            return builder.CreateIntrinsic(llvm::Intrinsic::nvvm_barrier0, {}, {});
        case Opcode::Allocate:
            return emitAllocate(op);
        case Opcode::Table:
            return emitTable(op, globalSpace);
        case Opcode::View:
            return operands.back();
        case Opcode::Address:
            return builder.CreatePtrToInt(operands[0], builder.getInt64Ty());
        case Opcode::Check:
            emitCheck(op, operands);
            return nullptr;
        default:
            return emitArithmetic(builder, lower::gpuTarget, function, op, operands);
        }
    }

    llvm::Type* storedElementOf(ir::ValueId array) {
        return storedTypeFor(builder.getContext(), ir::Type::scalar(function.elementOf(array)));
    }

    Value* elementOf(const Op& op, const Operands& operands) {
        return builder.CreateGEP(storedElementOf(op.operands[0]), operands[0], operands[1]);
    }

    Value* exchange(Value* address, Value* expected, Value* wanted) {
        return builder.CreateExtractValue(builder.CreateAtomicCmpXchg(address, expected, wanted, {}, relaxed, relaxed),
                                          0);
    }

    Value* emitExchange(const Op& op, const Operands& operands) {
        Value* address = elementOf(op, operands);
        if (ir::bytesOf(function.elementOf(op.operands[0])) < 4) {
            Value* excess = builder.CreateAnd(builder.CreatePtrToInt(address, builder.getInt64Ty()), 3);
            address = builder.CreatePtrAdd(address, builder.CreateNeg(excess));
        }
        return exchange(address, operands[2], operands[3]);
    }

    // Whole words, since an exchange takes the word around an element.
    Value* emitAllocate(const Op& op) {
        const int64_t size = function.constantSizeOf(op.operands).value_or(0);
        llvm::Type* type =
            llvm::ArrayType::get(storedElementOf(op.result()), op.shared ? llvm::alignTo(size, 4) : size);
        if (!op.shared) {
            return emitStackSlot(builder, type);
        }
        auto* array = new llvm::GlobalVariable(*output->getParent(), type, false, llvm::GlobalValue::InternalLinkage,
                                               llvm::UndefValue::get(type), "shared", nullptr,
                                               llvm::GlobalValue::NotThreadLocal, sharedSpace);
        array->setAlignment(llvm::Align(8));
        return builder.CreateAddrSpaceCast(array, builder.getPtrTy());
    }

    void emitCheck(const Op& op, const Operands& operands) {
        BasicBlock* failed = newBlock();
        BasicBlock* first = newBlock();
        BasicBlock* passed = newBlock();
        builder.CreateCondBr(builder.CreateAnd(operands[0], builder.CreateNot(operands[1])), failed, passed,
                             llvm::MDBuilder(builder.getContext()).createUnlikelyBranchWeights());
        builder.SetInsertPoint(failed);
        builder.CreateCondBr(builder.CreateIsNull(exchange(report, builder.getInt32(0), launch)), first, handler);
        builder.SetInsertPoint(first);
        Operands words = {builder.CreateAdd(output->getArg(2), builder.getInt64(code.addFailure(op)))};
        words.append(operands.begin() + 2, operands.end());
        for (const auto [position, word] : llvm::enumerate(words)) {
            builder.CreateStore(word, builder.CreateConstGEP1_64(builder.getInt64Ty(), report, position + 1));
        }
        builder.CreateBr(handler);
        builder.SetInsertPoint(passed);
    }

    DeviceCode& code;
    Value* report;
    Value* launch;
};

llvm::Function* declare(llvm::Module& module, const gpu::Kernel& kernel) {
    llvm::IRBuilder<> types(module.getContext());
    llvm::SmallVector<llvm::Type*> parameters = {types.getPtrTy(), types.getInt64Ty(), types.getInt64Ty()};
    for (const char kind : kernel.parameters) {
        parameters.push_back(parameters[kind == 's' ? 1 : 0]);
    }
    llvm::Function* function = llvm::Function::Create(llvm::FunctionType::get(types.getVoidTy(), parameters, false),
                                                      llvm::GlobalValue::ExternalLinkage, symbolOf(kernel), module);
    function->addFnAttr(llvm::Attribute::Convergent);
    function->addFnAttr(llvm::Attribute::NoUnwind);
    BasicBlock::Create(module.getContext(), "", function);
    // A bound on the threads would make ptxas spill for the sake of more blocks. 256 threads fit with any registers.
    const std::array<llvm::Metadata*, 3> mark = {llvm::ValueAsMetadata::get(function),
                                                 llvm::MDString::get(module.getContext(), "kernel"),
                                                 llvm::ConstantAsMetadata::get(types.getInt32(1))};
    module.getOrInsertNamedMetadata("nvvm.annotations")->addOperand(llvm::MDNode::get(module.getContext(), mark));
    return function;
}

} // namespace

std::string writePtx(const std::vector<gpu::Kernel>& kernels, DeviceCode& code) {
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
    std::string error;
    llvm::TargetOptions options;
    options.AllowFPOpFusion = llvm::FPOpFusion::Strict;
    const std::unique_ptr<llvm::TargetMachine> machine(
        llvm::TargetRegistry::lookupTarget(triple, error)
            ->createTargetMachine(triple, oldestGpu, ptxVersion, options, {}));
    llvm::LLVMContext context;
    llvm::Module module("arrayc", context);
    module.setTargetTriple(triple);
    module.setDataLayout(machine->createDataLayout());
    DebugInfo none(module, nullptr);
    for (const gpu::Kernel& kernel : kernels) {
        KernelEmitter(kernel.function, declare(module, kernel), none, code).run();
    }
    optimize(module, *machine, "default<O2>");
    return write(module, *machine, Format::Assembly);
}

} // namespace arrayc::codegen
