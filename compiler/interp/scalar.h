#pragma once

#include "ir/type.h"

#include <bit>
#include <cstdint>
#include <type_traits>

namespace arrayc::interp {

/// An integer extended to 64 bits, a pointer, or the bits of a float. Only a complex number has the second part.
struct Scalar {
    uint64_t bits = 0;
    uint64_t imaginary = 0;

    [[nodiscard]] int64_t integer() const { return static_cast<int64_t>(bits); }
    [[nodiscard]] bool isTrue() const { return bits != 0; }

    template <typename Float>
    [[nodiscard]] Float as() const {
        if constexpr (std::is_same_v<Float, float>) {
            return std::bit_cast<float>(static_cast<uint32_t>(bits));
        } else {
            return std::bit_cast<double>(bits);
        }
    }
};

inline Scalar scalarOf(bool truth) {
    return {truth ? 1U : 0U};
}
inline Scalar scalarOf(int64_t integer) {
    return {static_cast<uint64_t>(integer)};
}
inline Scalar scalarOf(float real) {
    return {std::bit_cast<uint32_t>(real)};
}
inline Scalar scalarOf(double real) {
    return {std::bit_cast<uint64_t>(real)};
}

/// The value of a type other than a complex one that the low bits hold.
inline Scalar fromLowBits(ir::Element element, uint64_t bits) {
    switch (element) {
    case ir::Element::Bool:
        return {bits & 1};
    case ir::Element::I8:
        return scalarOf(int64_t{static_cast<int8_t>(bits)});
    case ir::Element::I16:
        return scalarOf(int64_t{static_cast<int16_t>(bits)});
    case ir::Element::I32:
        return scalarOf(int64_t{static_cast<int32_t>(bits)});
    case ir::Element::U8:
        return {static_cast<uint8_t>(bits)};
    case ir::Element::U16:
        return {static_cast<uint16_t>(bits)};
    case ir::Element::U32:
    case ir::Element::F32:
        return {static_cast<uint32_t>(bits)};
    default:
        return {bits};
    }
}

} // namespace arrayc::interp
