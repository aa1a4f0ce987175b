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

/// A `Note` of `runtime/notes.h`, through which `arrayc_signature_at` finds the signature.
void addNote(llvm::Module& module, llvm::Constant* described) {
    using llvm::ConstantExpr;
    llvm::IRBuilder<> builder(module.getContext());
    constexpr uint32_t signatureType = 2;
    llvm::SmallVector<llvm::Constant*> fields = {
        builder.getInt32(7), builder.getInt32(4), builder.getInt32(signatureType),
        llvm::ConstantDataArray::getString(module.getContext(), llvm::StringRef("arrayc\0", 7)), builder.getInt32(0)};
    llvm::StructType* type = llvm::ConstantStruct::getTypeForElements(fields);
    auto* note =
        new llvm::GlobalVariable(module, type, true, llvm::GlobalValue::PrivateLinkage, nullptr, "export.note");
    auto* last = llvm::cast<llvm::Constant>(builder.CreateStructGEP(type, note, fields.size() - 1));
    fields.back() =
        ConstantExpr::getTrunc(ConstantExpr::getSub(ConstantExpr::getPtrToInt(described, builder.getInt64Ty()),
                                                    ConstantExpr::getPtrToInt(last, builder.getInt64Ty())),
                               builder.getInt32Ty());
    note->setInitializer(llvm::ConstantStruct::get(type, fields));
    note->setSection(".note.arrayc");
    note->setAlignment(llvm::Align(4));
    llvm::appendToCompilerUsed(module, note);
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
    addNote(module, described);
    llvm::Function* getter =
        addFunction(output, llvm::FunctionType::get(described->getType(), false), signature.describingName());
    getter->setLinkage(llvm::GlobalValue::ExternalLinkage);
    llvm::IRBuilder<>(&getter->getEntryBlock()).CreateRet(described);
}

} // namespace arrayc::codegen
