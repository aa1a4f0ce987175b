#pragma once

#include "codegen/debug_info.h"
#include "ir/function.h"

#include <llvm/IR/Module.h>

#include <unordered_map>

namespace arrayc::codegen {

using Operands = llvm::SmallVector<llvm::Value*>;

/// The branches and loops of one LLVM function, which are the same for a CPU and for a kernel.
class RegionEmitter {
public:
    RegionEmitter(const RegionEmitter&) = delete;
    RegionEmitter& operator=(const RegionEmitter&) = delete;

protected:
    /// It starts in the first block of `output`.
    RegionEmitter(const ir::Function& function, llvm::Function* output, DebugInfo& debug)
        : function(function), output(output), debug(debug), builder(&output->getEntryBlock()) {}
    virtual ~RegionEmitter() = default;

    /// Any other operation. Gives its one result, unless it has put its results among the values itself.
    virtual llvm::Value* emitSimple(ir::OpId id, const Operands& operands) = 0;

    llvm::BasicBlock* newBlock();
    llvm::Type* typeOf(ir::ValueId value);
    /// Gives what the region yields.
    Operands emitRegion(ir::RegionId region);
    llvm::Value* emitTable(const ir::Op& op, unsigned addressSpace);

    const ir::Function& function;
    llvm::Function* output;
    DebugInfo& debug;
    llvm::IRBuilder<> builder;
    std::unordered_map<ir::ValueId, llvm::Value*> values;
    /// Where a kernel goes on after a check that fails here.
    llvm::BasicBlock* handler = nullptr;

private:
    Operands valuesOf(const ir::Values& ids);
    /// Starts `block` with a phi for each of the values.
    std::vector<llvm::PHINode*> addPhis(llvm::BasicBlock* block, const ir::Values& ids);
    void feed(const std::vector<llvm::PHINode*>& phis, llvm::ArrayRef<llvm::Value*> incoming);
    void emitBranch(const ir::Op& op, llvm::Value* condition);
    void emitLoop(const ir::Op& op, Operands operands);
};

} // namespace arrayc::codegen
