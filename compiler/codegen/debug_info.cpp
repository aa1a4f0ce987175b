#include "codegen/debug_info.h"

#include "prelude/prelude.h"

#include <llvm/IR/Module.h>
#include <llvm/Support/FileSystem.h>

namespace arrayc::codegen {
namespace {

/// Every perf and gdb in use reads it.
constexpr uint32_t dwarfVersion = 4;

} // namespace

DebugInfo::DebugInfo(llvm::Module& module, const Sources* sources) : entries(module), sources(sources) {
    if (sources != nullptr) {
        module.addModuleFlag(llvm::Module::Warning, "Debug Info Version", llvm::DEBUG_METADATA_VERSION);
        module.addModuleFlag(llvm::Module::Max, "Dwarf Version", dwarfVersion);
        unit = entries.createCompileUnit(llvm::dwarf::DW_LANG_C99, fileOf({0}), "arrayc", /*isOptimized=*/true, "", 0);
    }
}

llvm::DIFile* DebugInfo::fileOf(FileId file) {
    llvm::SmallString<128> folder;
    std::ignore = llvm::sys::fs::current_path(folder);
    return entries.createFile(sources->name(file), folder);
}

void DebugInfo::startFunction(llvm::IRBuilder<>& builder, Span span) {
    if (unit == nullptr) {
        return;
    }
    llvm::Function* function = builder.GetInsertBlock()->getParent();
    const unsigned line = sources->locate(span).line;
    llvm::DIFile* file = span.file ? fileOf(span.file) : unit->getFile();
    function->setSubprogram(entries.createFunction(
        file, function->getName(), "", file, line, entries.createSubroutineType(entries.getOrCreateTypeArray({})), line,
        llvm::DINode::FlagZero, llvm::DISubprogram::toSPFlags(function->hasLocalLinkage(), true, true)));
    builder.SetCurrentDebugLocation(llvm::DILocation::get(builder.getContext(), line, 0, function->getSubprogram()));
}

void DebugInfo::moveTo(llvm::IRBuilder<>& builder, Span span) {

    if (unit == nullptr || !span.file || sources->name(span.file).starts_with(prelude::folder)) {
        return;
    }
    llvm::DILocalScope* scope = builder.GetInsertBlock()->getParent()->getSubprogram();
    if (scope->getFilename() != sources->name(span.file)) {
        scope = entries.createLexicalBlockFile(scope, fileOf(span.file));
    }
    const LineColumn place = sources->locate(span);
    builder.SetCurrentDebugLocation(llvm::DILocation::get(builder.getContext(), place.line, place.column, scope));
}

void DebugInfo::finish() {
    if (unit != nullptr) {
        entries.finalize();
    }
}

} // namespace arrayc::codegen
