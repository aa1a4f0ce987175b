// The records are laid out as in `runtime/api.h`.

#include "codegen/signatures.h"

#include "codegen/exports.h"
#include "codegen/records.h"
#include "ir/entry.h"
#include "runtime/notes.h"
#include "runtime/public.h"

#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace arrayc::codegen {
namespace {

using Role = ir::Slot::Role;

// Roles, types and layouts are written with the IR's own numbers.
static_assert(static_cast<int>(Role::Length) == ARRAYC_LENGTH && static_cast<int>(ir::Element::C128) == ARRAYC_C128);
static_assert(static_cast<int>(ir::Slot::Layout::ColumnMajor) == ARRAYC_COLUMN_MAJOR &&
              static_cast<int>(ir::Slot::Layout::Strided) == ARRAYC_STRIDED);
static_assert(ir::maximumRank == ARRAYC_MAX_RANK);

/// The fields of an `arrayc_argument`.
std::vector<llvm::Constant*> describe(llvm::Module& module, const ir::Signature& signature, size_t position) {
    const ir::Slot& slot = signature.slots[position];
    std::vector<llvm::Constant*> dimensions;
    for (const std::string& dimension : slot.dimensions) {
        dimensions.push_back(addText(module, dimension));
    }
    const auto isParameter = [&](size_t other) { return signature.slots[other].isParameter(); };
    const ir::SizeSource source = slot.role == Role::Size
                                      ? ir::sourceOfSize(signature, position, isParameter).value_or(ir::SizeSource{})
                                      : ir::SizeSource{};
    return {addText(module, slot.name),
            wordFor(module, static_cast<uint64_t>(slot.role)),
            wordFor(module, static_cast<uint64_t>(slot.element)),
            wordFor(module, slot.dimensions.size()),
            addRecords(module, dimensions),
            wordFor(module, static_cast<uint64_t>(slot.layout)),
            wordFor(module, std::max<int64_t>(slot.alignment, ir::bytesOf(ir::partOf(slot.element)))),
            wordFor(module, source.slot),
            wordFor(module, source.axis),
            wordFor(module, source.offset)};
}

/// Through it `arrayc_signature_at` finds the signature.
void addNote(llvm::Module& module, llvm::Constant* described) {
    using llvm::ConstantExpr;
    llvm::IRBuilder<> builder(module.getContext());
    constexpr runtime::Note head = {.type = runtime::NoteType::Signature};
    llvm::SmallVector<llvm::Constant*> fields = {builder.getInt32(head.nameBytes), builder.getInt32(head.contentBytes),
                                                 builder.getInt32(static_cast<uint32_t>(head.type)),
                                                 llvm::ConstantDataArray::get(module.getContext(), head.name),
                                                 builder.getInt32(head.distance)};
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
    note->setAlignment(llvm::Align::Of<runtime::Note>());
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
