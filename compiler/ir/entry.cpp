#include "ir/entry.h"

#include <llvm/ADT/StringRef.h>

namespace arrayc::ir {
namespace {

/// The literal of a dimension such as `n`, `n + 1` or `1 + n`.
std::optional<int64_t> offsetFrom(std::string dimension, const std::string& size) {
    std::erase_if(dimension, [](char next) { return next == '(' || next == ')'; });
    const auto [left, right] = llvm::StringRef(dimension).split('+');
    std::string digits = (left == size ? right : left).str();
    std::erase(digits, '_');
    int64_t offset = 0;
    const bool isSum = (left == size || right == size) && !llvm::StringRef(digits).getAsInteger(0, offset);
    return dimension == size || (isSum && offset >= 0 && offset <= maximumExtent) ? std::optional(offset)
                                                                                  : std::nullopt;
}

} // namespace

std::optional<SizeSource> sourceOfSize(const Signature& signature, size_t slot,
                                       llvm::function_ref<bool(size_t)> isGiven) {
    for (size_t position = 0; position < signature.slots.size(); ++position) {
        const Slot& argument = signature.slots[position];
        for (size_t axis = 0; isGiven(position) && axis < argument.dimensions.size(); ++axis) {
            if (const std::optional<int64_t> offset =
                    offsetFrom(withoutSpaces(argument.dimensions[axis]), signature.slots[slot].name)) {
                return SizeSource{position, axis, *offset};
            }
        }
    }
    return std::nullopt;
}

size_t cloneEntry(Builder& builder, const Function& source, Mapping& mapping, ViewMaker makeView) {
    const Region& body = source[Function::body];
    const auto isEnter = [&](OpId id) { return source[id].code == Opcode::Enter; };
    const auto enter = std::ranges::find_if(body.ops, isEnter);
    if (enter == body.ops.end()) {
        return 0;
    }
    const auto isKnown = [&](ValueId value) { return source.isConstant(value) || mapping.contains(value); };
    for (const OpId id : std::span(body.ops.begin(), enter)) {
        const Op& op = source[id];
        if (op.code == Opcode::View && op.role != Role::Adopted) {
            const size_t slot = std::ranges::find(body.parameters, op.operands.back()) - body.parameters.begin();
            const Values extents = source.shapeOf(op.result());
            if (source.signature.slots[slot].role != Slot::Role::Strides && std::ranges::all_of(extents, isKnown)) {
                mapping.set(op.result(), makeView(slot, op, translate(builder.function, source, extents, mapping)));
            }
        } else if (!(op.code == Opcode::Size && isKnown(op.result())) && !contains(source, id, Opcode::Address) &&
                   op.status != Status::Argument && std::ranges::all_of(freeValues(source, id), isKnown)) {
            clone(builder, source, id, mapping);
        }
    }
    return enter + 1 - body.ops.begin();
}

Function shapeFunctionOf(const Function& source) {
    const std::vector<Slot>& slots = source.signature.slots;
    Function shapes;
    shapes.signature = {source.signature.name + ".shapes", source.signature.span, "", slots};
    shapes.signature.slots.push_back({Slot::Role::Output});
    shapes.floatMode = source.floatMode;
    Builder builder(shapes, Function::body);
    Mapping mapping;
    for (size_t slot = 0; slot < slots.size(); ++slot) {
        const ValueId given = source[Function::body].parameters[slot];
        const ValueId own = shapes.addParameter(Function::body, source.typeOf(given));
        if (slots[slot].isByValue()) {
            mapping.set(given, own);
        }
    }
    const Values table = {builder.index(std::ssize(slots)), builder.index(maximumRank),
                          shapes.addParameter(Function::body, Type::scalar(Element::Pointer))};
    const ValueId extents =
        builder.produce({.code = Opcode::View, .operands = table, .role = Role::Output}, Type::array(Element::I64, 2));
    cloneEntry(builder, source, mapping, [&](size_t slot, const Op& view, const Values& shape) {
        for (size_t axis = 0; axis < shape.size() && shape.size() == slots[slot].dimensions.size(); ++axis) {
            const size_t declared = slots[slot].isColumnMajor() ? shape.size() - 1 - axis : axis;
            builder.store(extents,
                          {builder.index(static_cast<int64_t>(slot)), builder.index(static_cast<int64_t>(declared))},
                          shape[axis]);
        }
        // The entry reads no array but a complex scalar.
        const bool isRead = shape.empty() && view.role == Role::Input;
        const Values operands =
            isRead ? Values{shapes[Function::body].parameters[slot]} : Values(shape.size(), builder.index(0));
        return builder.produce({.code = isRead ? Opcode::View : Opcode::Allocate, .operands = operands},
                               source.typeOf(view.result()));
    });
    builder.append({.code = Opcode::Enter});
    return shapes;
}

} // namespace arrayc::ir
