#include "ir/fold.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace arrayc::ir {
namespace {

using enum Opcode;
/// Holds every value of every integer type.
using Wide = __int128;

Wide wideOf(const Function& function, ValueId value) {
    const uint64_t bits = function[value].bits.value_or(0);
    return isSigned(function.elementOf(value)) ? Wide{static_cast<int64_t>(bits)} : Wide{bits};
}

Wide floorDivide(Wide a, Wide b) {
    return a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
}

std::optional<Wide> evaluateInteger(Opcode code, Element element, Wide a, Wide b, Wide c) {
    const int width = 8 * bytesOf(element);
    const bool shiftsOut = b < 0 || b >= width;
    switch (code) {
    case Add:
        return a + b;
    case Subtract:
        return a - b;
    case Multiply:
        return Wide{static_cast<uint64_t>(a) * static_cast<uint64_t>(b)};
    case FloorDivide:
        return b == 0 ? 0 : floorDivide(a, b);
    case Modulo:
        return b == 0 ? 0 : a - floorDivide(a, b) * b;
    case Min:
        return std::min(a, b);
    case Max:
        return std::max(a, b);
    case And:
        return a & b;
    case Or:
        return a | b;
    case Xor:
        return a ^ b;
    case ShiftLeft:
        return shiftsOut ? 0 : Wide{static_cast<uint64_t>(a) << b};
    case ShiftRight:
        return a >> (shiftsOut ? width : b);
    case Negate:
        return -a;
    case Not:
        return ~a;
    case Abs:
        return a < 0 ? -a : a;
    case Popcount:
        return std::popcount(static_cast<uint64_t>(a) & llvm::maskTrailingOnes<uint64_t>(width));
    case SaturatingMultiply:
        return std::min<Wide>(a * b, INT64_MAX);
    case RangeCount:
        return c == 0 ? 0 : std::clamp<Wide>(-floorDivide(a - b, c), 0, INT64_MAX);
    case InRange:
        return 0 <= a && a < b;
    default:
        return std::nullopt;
    }
}

template <typename Float>
std::optional<double> evaluateFloat(Opcode code, Float a, Float b) {
    switch (code) {
    case Add:
        return a + b;
    case Subtract:
        return a - b;
    case Multiply:
        return a * b;
    case Divide:
        return a / b;
    case Min:
        return a < b || std::isnan(a) ? a : b;
    case Max:
        return a > b || std::isnan(a) ? a : b;
    case Copysign:
        return std::copysign(a, b);
    case Negate:
        return -a;
    case Abs:
        return std::abs(a);
    case Sqrt:
        return std::sqrt(a);
    case Floor:
        return std::floor(a);
    case Ceil:
        return std::ceil(a);
    case Round:
        return std::nearbyint(a);
    case Trunc:
        return std::trunc(a);
    default:
        return std::nullopt;
    }
}

template <typename Number>
bool compare(Opcode code, Number a, Number b) {
    return code == Less ? a < b : code == LessEqual ? a <= b : code == Equal ? a == b : a != b;
}

ValueId convertConstant(Function& function, ValueId value, Type type) {
    const std::optional<double> real = function.floatOf(value);
    const Wide whole = wideOf(function, value);
    if (type.element == Element::Bool) {
        return function.constant(type, (real ? *real != 0 : whole != 0) ? 1 : 0);
    }
    if (isFloat(type.element)) {
        // An integer goes straight to f32: rounding twice can differ.
        const double rounded = type.element == Element::F32 ? static_cast<float>(whole) : static_cast<double>(whole);
        return floatConstant(function, type, real.value_or(rounded));
    }
    if (!real) {
        return function.constant(type, static_cast<uint64_t>(whole));
    }
    const auto truncated = static_cast<Wide>(std::isnan(*real) ? 0 : std::clamp(*real, -0x1p65, 0x1p65));
    const Wide clamped = std::clamp<Wide>(truncated, lowestOf(type.element), highestOf(type.element));
    return function.constant(type, static_cast<uint64_t>(clamped));
}

ValueId evaluate(Function& function, const Op& op, Type type) {
    const ValueId first = op.operands.front();
    const ValueId second = op.operands[op.operands.size() > 1 ? 1 : 0];
    const Element element = function.elementOf(first);
    const double x = function.floatOf(first).value_or(0);
    const double y = function.floatOf(second).value_or(0);
    const Wide a = wideOf(function, first);
    const Wide b = wideOf(function, second);
    if (op.code == Convert) {
        return convertConstant(function, first, type);
    }
    if (op.code == Bitcast || op.code == Broadcast || op.code == Lanes || op.code == AnyLane) {
        return function.constant(type, static_cast<uint64_t>(a));
    }
    if (op.code >= Less && op.code <= NotEqual) {
        return function.constant(type, (isFloat(element) ? compare(op.code, x, y) : compare(op.code, a, b)) ? 1 : 0);
    }
    if (isFloat(element)) {
        const auto result = element == Element::F32
                                ? evaluateFloat(op.code, static_cast<float>(x), static_cast<float>(y))
                                : evaluateFloat(op.code, x, y);
        return result ? floatConstant(function, type, *result) : ValueId{};
    }
    const auto result = evaluateInteger(op.code, element, a, b, wideOf(function, op.operands.back()));
    return result ? function.constant(type, static_cast<uint64_t>(*result)) : ValueId{};
}

ValueId foldPart(Function& function, const Op& op, Type type) {
    if (const std::optional<uint64_t> bits = function[op.operands[0]].bits) {
        return function.constant(type, op.code == Real ? *bits : 0);
    }
    const Op* pair = function.definedBy(op.operands[0], Complex);
    return pair != nullptr ? pair->operands[op.code == Real ? 0 : 1] : ValueId{};
}

/// Whether `x op constant` is `x` for every `x`.
bool isRightIdentity(Function& function, Opcode code, ValueId value) {
    const Type type = function.typeOf(value);
    if (const std::optional<double> real = function.floatOf(value)) {
        return ((code == Multiply || code == Divide) && *real == 1) ||
               ((code == Add || code == Subtract) && *real == 0 && std::signbit(*real) == (code == Add)) ||
               (std::isinf(*real) && code == (*real > 0 ? Min : Max));
    }
    switch (code) {
    case Add:
    case Subtract:
    case Or:
    case Xor:
    case ShiftLeft:
    case ShiftRight:
        return function.integerOf(value) == 0;
    case Multiply:
    case SaturatingMultiply:
    case FloorDivide:
        return function.integerOf(value) == 1;
    case And:
        return function.isConstant(value) && value == function.constant(type, UINT64_MAX);
    default:
        return false;
    }
}

} // namespace

ValueId fold(Function& function, const Op& op, Type type) {
    const Values& operands = op.operands;
    if (operands.empty()) {
        return {};
    }
    if (op.code == Select) {
        const std::optional<int64_t> condition = function.integerOf(operands[0]);
        return condition ? operands[*condition != 0 ? 1 : 2] : ValueId{};
    }
    if (isComplex(type.element) || isComplex(function.elementOf(operands[0]))) {
        return op.code == Real || op.code == Imaginary ? foldPart(function, op, type) : ValueId{};
    }
    const bool onlyRetypes =
        op.code == Convert || op.code == Bitcast || op.code == Broadcast || op.code == Lanes || op.code == AnyLane;
    if (onlyRetypes && function.typeOf(operands[0]) == type) {
        return operands[0];
    }
    if (std::ranges::all_of(operands, [&](ValueId operand) { return function.isConstant(operand); })) {
        return evaluate(function, op, type);
    }
    if (operands.size() != 2) {
        return {};
    }
    if (isRightIdentity(function, op.code, operands[1])) {
        return operands[0];
    }
    return commutes(op.code) && isRightIdentity(function, op.code, operands[0]) ? operands[1] : ValueId{};
}

ValueId floatConstant(Function& function, Type type, double number) {
    if (partOf(type.element) == Element::F32) {
        return function.constant(type, std::bit_cast<uint32_t>(static_cast<float>(number)));
    }
    return function.constant(type, std::bit_cast<uint64_t>(number));
}

int64_t lowestOf(Element integer) {
    return isSigned(integer) ? llvm::minIntN(int64_t{8} * bytesOf(integer)) : 0;
}

uint64_t highestOf(Element integer) {
    if (integer == Element::Bool) {
        return 1;
    }
    return llvm::maxUIntN(8 * bytesOf(integer) - (isSigned(integer) ? 1 : 0));
}

} // namespace arrayc::ir
