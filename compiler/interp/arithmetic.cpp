#include "interp/arithmetic.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace arrayc::interp {

using ir::Element;
using ir::Opcode;

namespace {

/// Holds any `i64` or `u64`, and their sums and quotients.
using Wide = __int128;

[[noreturn]] void refuse(Opcode code, Element element) {
    throw std::logic_error(fmt::format("'{}' is not defined on {}", ir::infoOf(code).name, ir::nameOf(element)));
}

Wide valueOf(Element element, Scalar integer) {
    return ir::isSigned(element) ? Wide{integer.integer()} : Wide{integer.bits};
}

int widthOf(Element element) {
    return 8 * ir::bytesOf(element);
}

/// The same bits in the unsigned type of this width.
uint64_t asUnsigned(Element element, Wide value) {
    return static_cast<uint64_t>(value) & (UINT64_MAX >> (64 - widthOf(element)));
}

Wide quotientRoundedDown(Wide dividend, Wide divisor) {
    const Wide towardsZero = dividend / divisor;
    const bool wasRoundedUp = towardsZero * divisor != dividend && (dividend < 0) != (divisor < 0);
    return wasRoundedUp ? towardsZero - 1 : towardsZero;
}

Wide rangeCount(Wide low, Wide high, Wide step) {
    const Wide count = -quotientRoundedDown(low - high, step == 0 ? 1 : step);
    return std::clamp<Wide>(count, 0, INT64_MAX);
}

/// The low 64 bits of the result are right.
Wide onIntegers(Opcode code, Element element, Wide a, Wide b, Wide c) {
    switch (code) {
    case Opcode::Add:
        return a + b;
    case Opcode::Subtract:
        return a - b;
    case Opcode::Multiply:
        return Wide{static_cast<uint64_t>(a) * static_cast<uint64_t>(b)};
    case Opcode::FloorDivide:
        return b == 0 ? 0 : quotientRoundedDown(a, b);
    case Opcode::Modulo:
        return b == 0 ? 0 : a - quotientRoundedDown(a, b) * b;
    case Opcode::Min:
        return std::min(a, b);
    case Opcode::Max:
        return std::max(a, b);
    case Opcode::And:
        return a & b;
    case Opcode::Or:
        return a | b;
    case Opcode::Xor:
        return a ^ b;
    case Opcode::ShiftLeft:
        return a << std::min<uint64_t>(asUnsigned(element, b), 64);
    case Opcode::ShiftRight:
        return a >> std::min<uint64_t>(asUnsigned(element, b), 64);
    case Opcode::Negate:
        return -a;
    case Opcode::Not:
        return ~a;
    case Opcode::Abs:
        return a < 0 ? -a : a;
    case Opcode::Popcount:
        return std::popcount(asUnsigned(element, a));
    case Opcode::SaturatingMultiply:
        return std::min<Wide>(a * b, INT64_MAX);
    case Opcode::RangeCount:
        return rangeCount(a, b, c);
    case Opcode::Less:
        return a < b;
    case Opcode::LessEqual:
        return a <= b;
    case Opcode::Equal:
        return a == b;
    case Opcode::NotEqual:
        return a != b;
    case Opcode::InRange:
        return 0 <= a && a < b;
    default:
        refuse(code, element);
    }
}

template <typename Float>
Scalar onFloats(Opcode code, Element element, Float a, Float b, Float c) {
    switch (code) {
    case Opcode::Add:
        return scalarOf(a + b);
    case Opcode::Subtract:
        return scalarOf(a - b);
    case Opcode::Multiply:
        return scalarOf(a * b);
    case Opcode::Divide:
        return scalarOf(a / b);
    case Opcode::Min:
        return scalarOf(std::isnan(b) || b < a ? b : a);
    case Opcode::Max:
        return scalarOf(std::isnan(b) || b > a ? b : a);
    case Opcode::Copysign:
        return scalarOf(std::copysign(a, b));
    case Opcode::Negate:
        return scalarOf(-a);
    case Opcode::Abs:
        return scalarOf(std::abs(a));
    case Opcode::Sqrt:
        return scalarOf(std::sqrt(a));
    case Opcode::RsqrtEstimate:
        return scalarOf(1 / std::sqrt(a));
    case Opcode::Floor:
        return scalarOf(std::floor(a));
    case Opcode::Ceil:
        return scalarOf(std::ceil(a));
    case Opcode::Round:
        return scalarOf(std::nearbyint(a));
    case Opcode::Trunc:
        return scalarOf(std::trunc(a));
    case Opcode::MultiplyAdd:
    case Opcode::Fma:
        return scalarOf(std::fma(a, b, c));
    case Opcode::Less:
        return scalarOf(a < b);
    case Opcode::LessEqual:
        return scalarOf(a <= b);
    case Opcode::Equal:
        return scalarOf(a == b);
    case Opcode::NotEqual:
        return scalarOf(a != b);
    default:
        refuse(code, element);
    }
}

template <typename Float>
Scalar onComplex(Opcode code, Element element, Scalar left, Scalar right) {
    const auto a = left.as<Float>();
    const auto b = Scalar{left.imaginary}.as<Float>();
    const auto c = right.as<Float>();
    const auto d = Scalar{right.imaginary}.as<Float>();
    const auto pair = [](Float real, Float imaginary) { return Scalar{scalarOf(real).bits, scalarOf(imaginary).bits}; };
    switch (code) {
    case Opcode::Add:
        return pair(a + c, b + d);
    case Opcode::Subtract:
        return pair(a - c, b - d);
    case Opcode::Multiply:
        return pair(a * c - b * d, a * d + b * c);
    case Opcode::Negate:
        return pair(-a, -b);
    case Opcode::Real:
        return scalarOf(a);
    case Opcode::Imaginary:
        return scalarOf(b);
    default:
        refuse(code, element);
    }
}

double realOf(Element element, Scalar real) {
    return element == Element::F32 ? real.as<float>() : real.as<double>();
}

Scalar saturate(Element to, double real) {
    if (std::isnan(real)) {
        return {};
    }
    const Wide beyond = Wide{1} << (ir::isSigned(to) ? widthOf(to) - 1 : widthOf(to));
    const auto whole = static_cast<Wide>(std::clamp(real, -0x1p100, 0x1p100));
    return {static_cast<uint64_t>(std::clamp<Wide>(whole, ir::isSigned(to) ? -beyond : 0, beyond - 1))};
}

template <typename Number>
Scalar toFloat(Element to, Number number) {
    return to == Element::F32 ? scalarOf(static_cast<float>(number)) : scalarOf(static_cast<double>(number));
}

} // namespace

Scalar compute(Opcode code, Element element, Scalar a, Scalar b, Scalar c) {
    switch (element) {
    case Element::F32:
        return onFloats(code, element, a.as<float>(), b.as<float>(), c.as<float>());
    case Element::F64:
        return onFloats(code, element, a.as<double>(), b.as<double>(), c.as<double>());
    case Element::C64:
        return onComplex<float>(code, element, a, b);
    case Element::C128:
        return onComplex<double>(code, element, a, b);
    default:
        const Wide result = onIntegers(code, element, valueOf(element, a), valueOf(element, b), valueOf(element, c));
        return fromLowBits(element, static_cast<uint64_t>(result));
    }
}

Scalar convert(Element from, Element to, Scalar value) {
    if (ir::isComplex(from) || ir::isComplex(to)) {
        refuse(Opcode::Convert, ir::isComplex(from) ? from : to);
    }
    if (to == Element::Bool) {
        return compute(Opcode::NotEqual, from, value, {});
    }
    if (ir::isFloat(from)) {
        return ir::isFloat(to) ? toFloat(to, realOf(from, value)) : saturate(to, realOf(from, value));
    }
    if (ir::isFloat(to)) {
        return ir::isSigned(from) ? toFloat(to, value.integer()) : toFloat(to, value.bits);
    }
    return fromLowBits(to, value.bits);
}

bool isNan(Element element, Scalar value) {
    return ir::isFloat(element) && std::isnan(realOf(element, value));
}

bool sortsBefore(Element element, Scalar a, Scalar b) {
    return compute(Opcode::Less, element, a, b).isTrue() || (isNan(element, b) && !isNan(element, a));
}

} // namespace arrayc::interp
