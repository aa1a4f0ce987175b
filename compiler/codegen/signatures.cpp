// The records are laid out as in `runtime/api.h`, whose numbers for roles and types are the IR's.

#include "codegen/signatures.h"

#include "codegen/exports.h"
#include "codegen/records.h"
#include "ir/entry.h"

#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace arrayc::codegen {
namespace {

using Role = ir::Slot::Role;

enum Layout : uint8_t { RowMajor, ColumnMajor, Strided };

int64_t alignmentOf(const ir::Slot& slot) {
    int64_t alignment = ir::bytesOf(ir::partOf(slot.element));
    for (llvm::StringRef attribute : slot.attributes) {
        if (int64_t asked = 0; attribute.consume_front("@align(") && !attribute.consumeInteger(10, asked)) {
            alignment = std::max(alignment, asked);
        }
    }
    return alignment;
}

/// The fields of an `arrayc_argument`.
std::vector<llvm::Constant*> describe(llvm::Module& module, const ir::Signature& signature, size_t position) {
    const ir::Slot& slot = signature.slots[position];
    std::vector<llvm::Constant*> dimensions;
    for (const std::string& dimension : slot.dimensions) {
        dimensions.push_back(addText(module, dimension));
    }
    const Layout layout = llvm::is_contained(slot.attributes, "@strided") ? Strided
                          : ir::isColumnMajor(slot)                       ? ColumnMajor
                                                                          : RowMajor;
    const auto isParameter = [&](size_t other) { return signature.slots[other].isParameter(); };
    const ir::SizeSource source = slot.role == Role::Size
                                      ? ir::sourceOfSize(signature, position, isParameter).value_or(ir::SizeSource{})
                                      : ir::SizeSource{};
    return {addText(module, slot.name),
            wordFor(module, static_cast<uint64_t>(slot.role)),
            wordFor(module, static_cast<uint64_t>(slot.element)),
            wordFor(module, slot.dimensions.size()),
            addRecords(module, dimensions),
            wordFor(module, layout),
            wordFor(module, alignmentOf(slot)),
            wordFor(module, source.slot),
            wordFor(module, source.axis),
            wordFor(module, source.offset)};
}

/// For `arrayc_signature_at`.
void list(llvm::Module& module, llvm::Constant* described) {
    auto* entry = llvm::cast<llvm::GlobalVariable>(addConstant(module, described));
    entry->setName("signature.listed");
    entry->setSection("arrayc_signatures");
    llvm::appendToUsed(module, entry);
}

} // namespace

void emitSignature(const Output& output, const ir::Signature& signature, llvm::Function* entry,
                   const Versions& shapes) {
    llvm::Module& module = output.module;
    std::vector<llvm::Constant*> arguments;
    for (size_t position = 0; position < signature.slots.size(); ++position) {
        llvm::append_range(arguments, describe(module, signature, position));
    }
    llvm::Function* findShapes = emitChoice(output, shapes, shapes.front().function.signature.name);
    llvm::Constant* described =
        addRecords(module, {addText(module, signature.name), addText(module, signature.comment),
                            wordFor(module, signature.slots.size()), addRecords(module, arguments),
                            callerOf(output, entry), callerOf(output, findShapes)});
    list(module, described);
    llvm::Function* getter =
        addFunction(output, llvm::FunctionType::get(described->getType(), false), signature.describingName());
    getter->setLinkage(llvm::GlobalValue::ExternalLinkage);
    llvm::IRBuilder<>(&getter->getEntryBlock()).CreateRet(described);
}

} // namespace arrayc::codegen
