#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace arrayc::ir {

/// `Pointer` is the address of an array; no program can name it.
enum class Element : uint8_t { Bool, I8, I16, I32, I64, U8, U16, U32, U64, F32, F64, C64, C128, Pointer };

constexpr int maximumRank = 8;
/// No extent is larger, so sums of a few extents cannot overflow.
constexpr int64_t maximumExtent = int64_t{1} << 48;

constexpr bool isSigned(Element element) {
    return element >= Element::I8 && element <= Element::I64;
}
constexpr bool isUnsigned(Element element) {
    return element >= Element::U8 && element <= Element::U64;
}
constexpr bool isInteger(Element element) {
    return isSigned(element) || isUnsigned(element);
}
constexpr bool isFloat(Element element) {
    return element == Element::F32 || element == Element::F64;
}

constexpr bool isComplex(Element element) {
    return element == Element::C64 || element == Element::C128;
}

/// Whether arithmetic rounds.
constexpr bool isInexact(Element element) {
    return isFloat(element) || isComplex(element);
}

/// The type of the real and imaginary parts. Any other type is its own.
constexpr Element partOf(Element element) {
    return element == Element::C64 ? Element::F32 : element == Element::C128 ? Element::F64 : element;
}

constexpr Element complexOf(Element part) {
    return part == Element::F32 ? Element::C64 : Element::C128;
}

int bytesOf(Element element);
std::string_view nameOf(Element element);
std::optional<Element> elementNamed(std::string_view name);
Element integerOf(int bytes, bool isSigned);

/// A scalar, a vector of `lanes` scalars, or an array. An array of rank 0 is a cell that holds one scalar.
struct Type {
    Element element = Element::I64;
    bool isArray = false;
    uint8_t rank = 0;
    uint16_t lanes = 1;

    static Type scalar(Element element) { return {.element = element}; }
    static Type vector(Element element, int lanes) {
        return {.element = element, .lanes = static_cast<uint16_t>(lanes)};
    }
    static Type array(Element element, size_t rank) {
        return {.element = element, .isArray = true, .rank = static_cast<uint8_t>(rank)};
    }
    bool operator==(const Type&) const = default;
};

std::string nameOf(Type type);

} // namespace arrayc::ir
