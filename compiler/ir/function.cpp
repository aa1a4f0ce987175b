#include "ir/function.h"

#include <llvm/Support/MathExtras.h>

#include <bit>

namespace arrayc::ir {

RegionId Function::addRegion() {
    regions.emplace_back();
    return {static_cast<uint32_t>(regions.size() - 1)};
}

OpId Function::addOp(Op op) {
    const OpId id{static_cast<uint32_t>(ops.size())};
    for (const ValueId result : op.results) {
        (*this)[result].definition = id;
    }
    ops.push_back(std::move(op));
    return id;
}

ValueId Function::addValue(Value value) {
    values.push_back(value);
    return {static_cast<uint32_t>(values.size() - 1)};
}

ValueId Function::addResult(OpId op, Type type) {
    return (*this)[op].results.emplace_back(addValue({.type = type, .definition = op}));
}

ValueId Function::addParameter(RegionId region, Type type) {
    return (*this)[region].parameters.emplace_back(addValue({.type = type}));
}

ValueId Function::constant(Type type, uint64_t bits) {
    const unsigned width = type.element == Element::Bool ? 1 : 8 * bytesOf(partOf(type.element));
    bits = isSigned(type.element) ? llvm::SignExtend64(bits, width) : bits & llvm::maskTrailingOnes<uint64_t>(width);
    ValueId& id = constants[{type.element, type.lanes, bits}];
    if (!id) {
        id = addValue({.type = type, .bits = bits});
    }
    return id;
}

std::optional<int64_t> Function::integerOf(ValueId value) const {
    const std::optional<uint64_t> bits = (*this)[value].bits;
    if (!bits || isInexact(elementOf(value))) {
        return std::nullopt;
    }
    return static_cast<int64_t>(*bits);
}

std::optional<double> Function::floatOf(ValueId value) const {
    const std::optional<uint64_t> bits = (*this)[value].bits;
    if (!bits || !isFloat(elementOf(value))) {
        return std::nullopt;
    }
    if (elementOf(value) == Element::F32) {
        return std::bit_cast<float>(static_cast<uint32_t>(*bits));
    }
    return std::bit_cast<double>(*bits);
}

const Op* Function::definitionOf(ValueId value) const {
    const OpId id = (*this)[value].definition;
    return id ? &(*this)[id] : nullptr;
}

const Op* Function::definedBy(ValueId value, Opcode code) const {
    const Op* op = definitionOf(value);
    return op != nullptr && op->code == code ? op : nullptr;
}

Values Function::shapeOf(ValueId array) const {
    const Values& operands = definitionOf(array)->operands;
    return {operands.begin(), operands.begin() + typeOf(array).rank};
}

Values Function::stridesOf(ValueId array) const {
    const Op* view = definedBy(array, Opcode::View);
    return view == nullptr ? Values{} : Values(view->operands.begin() + typeOf(array).rank, view->operands.end() - 1);
}

bool Function::mayRegroup(Reducer reducer, Element element) const {
    return isExact(reducer, element) || (floatMode == FloatMode::Fast && reducer != Reducer::Carried);
}

std::optional<int64_t> Function::constantSizeOf(std::span<const ValueId> shape) const {
    uint64_t size = 1;
    for (const ValueId extent : shape) {
        const std::optional<int64_t> known = integerOf(extent);
        if (!known) {
            return std::nullopt;
        }
        size = llvm::SaturatingMultiply<uint64_t>(size, *known);
    }
    return static_cast<int64_t>(std::min<uint64_t>(size, INT64_MAX));
}

Values Function::indicesOf(const Op& access) const {
    const auto first = access.operands.begin() + 1;
    return {first, first + typeOf(access.operands.front()).rank};
}

std::optional<int64_t> Function::constantPositionOf(const Op& access) const {
    return constantPositionOf(access.operands.front(), indicesOf(access));
}

std::optional<int64_t> Function::constantPositionOf(ValueId array, const Values& indices) const {
    const Values shape = shapeOf(array);
    if (constantSizeOf(shape).value_or(INT64_MAX) == INT64_MAX) {
        return std::nullopt;
    }
    int64_t position = 0;
    for (size_t axis = 0; axis < shape.size(); ++axis) {
        const int64_t index = integerOf(indices[axis]).value_or(-1);
        const int64_t extent = integerOf(shape[axis]).value_or(0);
        if (index < 0 || index >= extent) {
            return std::nullopt;
        }
        position = position * extent + index;
    }
    return position;
}

bool Function::isMutable(ValueId array) const {
    const Op& op = *definitionOf(array);
    return op.code == Opcode::Allocate || (op.code == Opcode::View && op.role != Role::Input);
}

} // namespace arrayc::ir
