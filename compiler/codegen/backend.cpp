#include "codegen/backend.h"

#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>

namespace arrayc::codegen {

void optimize(llvm::Module& module, llvm::TargetMachine& targetMachine, const std::string& pipeline) {
    if (llvm::verifyModule(module, &llvm::errs())) {
        throw std::logic_error("the code generator made invalid LLVM IR");
    }
    llvm::LoopAnalysisManager loops;
    llvm::FunctionAnalysisManager functions;
    llvm::CGSCCAnalysisManager callGraph;
    llvm::ModuleAnalysisManager modules;
    llvm::PassBuilder builder(&targetMachine);
    builder.registerModuleAnalyses(modules);
    builder.registerCGSCCAnalyses(callGraph);
    builder.registerFunctionAnalyses(functions);
    builder.registerLoopAnalyses(loops);
    builder.crossRegisterProxies(loops, functions, callGraph, modules);
    llvm::ModulePassManager passes;
    llvm::cantFail(builder.parsePassPipeline(passes, pipeline));
    passes.run(module, modules);
}

std::string write(llvm::Module& module, llvm::TargetMachine& targetMachine, Format format) {
    llvm::SmallString<0> bytes;
    llvm::raw_svector_ostream stream(bytes);
    if (format == Format::Llvm) {
        module.print(stream, nullptr);
    } else {
        llvm::legacy::PassManager passes;
        targetMachine.addPassesToEmitFile(passes, stream, nullptr,
                                          format == Format::Object ? llvm::CodeGenFileType::ObjectFile
                                                                   : llvm::CodeGenFileType::AssemblyFile);
        passes.run(module);
    }
    return bytes.str().str();
}

} // namespace arrayc::codegen
