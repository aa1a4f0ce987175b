#include "codegen/codegen.h"

#include "codegen/backend.h"
#include "codegen/exports.h"
#include "codegen/masks.h"

#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/X86TargetParser.h>

namespace arrayc::codegen {
namespace {

constexpr const char* triple = "x86_64-unknown-linux-gnu";

/// Only clean-ups: the loops are final. LLVM's own pipelines would take several times as long, and would merge a
/// streamed store with the ordinary one beside it.
constexpr const char* cleanUps = "function(sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(licm),"
                                 "early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg),constmerge,globaldce";

/// The highest level all of whose features the CPU has.
int levelOf(llvm::StringRef cpu) {
    llvm::SmallVector<llvm::StringRef> listed;
    llvm::X86::getFeaturesForCPU(cpu, listed);
    // LLVM's lists leave out some features that others imply, and some that every 64-bit CPU has.
    llvm::X86::getFeaturesForCPU("x86-64", listed);
    llvm::StringMap<bool> has;
    for (const llvm::StringRef feature : listed) {
        has[feature] = true;
        llvm::X86::updateImpliedFeatures(feature, true, has);
    }
    int level = 1;
    for (const char* name : {"x86-64-v2", "x86-64-v3", "x86-64-v4"}) {
        llvm::SmallVector<llvm::StringRef> needs;
        llvm::X86::getFeaturesForCPU(name, needs);
        if (!llvm::all_of(needs, [&](llvm::StringRef feature) { return has.contains(feature); })) {
            break;
        }
        ++level;
    }
    return level;
}

std::unique_ptr<llvm::TargetMachine> makeTargetMachine() {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmPrinter();
    std::string error;
    llvm::TargetOptions options;
    options.AllowFPOpFusion = llvm::FPOpFusion::Strict;
    return std::unique_ptr<llvm::TargetMachine>(
        llvm::TargetRegistry::lookupTarget(triple, error)
            ->createTargetMachine(triple, "x86-64", "", options, llvm::Reloc::PIC_));
}

} // namespace

std::optional<Machine> machineNamed(std::string_view name) {
    if (name == "portable") {
        return Machine{{{1}, {3}, {4}}, "generic"};
    }
    const llvm::StringRef cpu = name == "native" ? llvm::sys::getHostCPUName() : llvm::StringRef(name);
    if (llvm::X86::parseArchX86(cpu, true) == llvm::X86::CK_None) {
        return std::nullopt;
    }
    return Machine{{{levelOf(cpu)}}, cpu.starts_with("x86-64") ? "generic" : cpu.str()};
}

std::string generate(const std::vector<Versions>& exports, const Settings& settings) {
    const std::unique_ptr<llvm::TargetMachine> targetMachine = makeTargetMachine();
    llvm::LLVMContext context;
    llvm::Module module("arrayc", context);
    module.setTargetTriple(triple);
    module.setDataLayout(targetMachine->createDataLayout());
    DebugInfo debug(module, settings.sources);
    const Output output = {module, settings.machine.tuning, debug};
    llvm::Constant* deviceModule = settings.deviceCode != nullptr ? embed(module, *settings.deviceCode) : nullptr;
    bool isHuge = false;
    for (const Versions& versions : exports) {
        llvm::Function* entry = emitExport(output, versions, deviceModule);
        if (settings.addsCaller) {
            emitCaller(output, entry, callerName)->setLinkage(llvm::GlobalValue::ExternalLinkage);
        }
        isHuge = isHuge || versions.back().target.effort != lower::Effort::Full;
    }
    debug.finish();
    // The nests of a huge export mostly repeat. Merged, they would show under one name and line.
    optimize(module, *targetMachine, std::string(isHuge && settings.sources == nullptr ? "mergefunc," : "") + cleanUps);
    for (llvm::Function& function : module) {
        widenMasks(function, *targetMachine);
    }
    return write(module, *targetMachine, settings.format);
}

} // namespace arrayc::codegen
