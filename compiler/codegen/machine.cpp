#include "codegen/machine.h"

#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/X86TargetParser.h>

namespace arrayc::codegen {
namespace {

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

void registerBackEnd(Architecture architecture) {
    switch (architecture) {
    case Architecture::X86:
        LLVMInitializeX86TargetInfo();
        LLVMInitializeX86Target();
        LLVMInitializeX86TargetMC();
        return LLVMInitializeX86AsmPrinter();
    case Architecture::Arm:
        LLVMInitializeAArch64TargetInfo();
        LLVMInitializeAArch64Target();
        LLVMInitializeAArch64TargetMC();
        return LLVMInitializeAArch64AsmPrinter();
    case Architecture::Power:
        LLVMInitializePowerPCTargetInfo();
        LLVMInitializePowerPCTarget();
        LLVMInitializePowerPCTargetMC();
        return LLVMInitializePowerPCAsmPrinter();
    }
}

std::optional<Machine> x86MachineNamed(llvm::StringRef cpu) {
    if (cpu == "portable") {
        return Machine{{{.level = 1}, {.level = 3}, {.level = 4}}, "generic"};
    }
    if (llvm::X86::parseArchX86(cpu, true) == llvm::X86::CK_None) {
        return std::nullopt;
    }
    return Machine{{{.level = levelOf(cpu)}}, cpu.starts_with("x86-64") ? "generic" : cpu.str()};
}

} // namespace

std::optional<Architecture> architectureOf(std::string_view triple) {
    const llvm::Triple given(llvm::Triple::normalize(triple));
    const bool isLinux = given.isOSLinux() && (!given.hasEnvironment() || given.getEnvironment() == llvm::Triple::GNU);
    for (size_t position = 0; isLinux && position < triples.size(); ++position) {
        if (llvm::Triple(triples[position]).getArch() == given.getArch()) {
            return static_cast<Architecture>(position);
        }
    }
    return std::nullopt;
}

std::optional<Machine> machineNamed(Architecture architecture, std::string_view name) {
    const bool isNative = name == "native" && architecture == hostArchitecture;
    const llvm::StringRef cpu = isNative ? llvm::sys::getHostCPUName() : llvm::StringRef(name);
    if (architecture == Architecture::X86) {
        return x86MachineNamed(cpu);
    }
    const lower::Target target = {architecture};
    if (cpu == "portable") {
        return Machine{{target}, oldestCpuOf(target)};
    }
    const bool isKnown = makeTargetMachine(architecture)->getMCSubtargetInfo()->isCPUStringValid(cpu);
    return isKnown ? std::optional(Machine{{target}, cpu.str()}) : std::nullopt;
}

std::string oldestCpuOf(lower::Target target) {
    return target.isX86() ? target.name() : target.architecture == Architecture::Arm ? "generic" : "pwr8";
}

std::unique_ptr<llvm::TargetMachine> makeTargetMachine(Architecture architecture) {
    registerBackEnd(architecture);
    const std::string triple = llvm::Triple::normalize(tripleOf(architecture));
    std::string error;
    llvm::TargetOptions options;
    options.AllowFPOpFusion = llvm::FPOpFusion::Strict;
    return std::unique_ptr<llvm::TargetMachine>(
        llvm::TargetRegistry::lookupTarget(triple, error)
            ->createTargetMachine(triple, oldestCpuOf({architecture}), "", options, llvm::Reloc::PIC_));
}

} // namespace arrayc::codegen
