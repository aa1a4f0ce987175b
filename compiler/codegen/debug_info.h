#pragma once

#include "support/source.h"

#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/IRBuilder.h>

namespace arrayc::codegen {

/// DWARF line tables. Without sources, it adds nothing.
class DebugInfo {
public:
    DebugInfo(llvm::Module& module, const Sources* sources);

    /// For the function that the builder is in, which starts at `span`.
    void startFunction(llvm::IRBuilder<>& builder, Span span);
    /// Code from the prelude stays at the line of the user's that came before it.
    void moveTo(llvm::IRBuilder<>& builder, Span span);
    void finish();

private:
    llvm::DIFile* fileOf(FileId file);

    llvm::DIBuilder entries;
    const Sources* sources;
    llvm::DICompileUnit* unit = nullptr;
};

} // namespace arrayc::codegen
