#include "ir/type.h"

#include <fmt/format.h>

#include <array>
#include <bit>

namespace arrayc::ir {
namespace {

struct Description {
    std::string_view name;
    int bytes;
};

constexpr std::array<Description, 14> descriptions = {{{"bool", 1},
                                                       {"i8", 1},
                                                       {"i16", 2},
                                                       {"i32", 4},
                                                       {"i64", 8},
                                                       {"u8", 1},
                                                       {"u16", 2},
                                                       {"u32", 4},
                                                       {"u64", 8},
                                                       {"f32", 4},
                                                       {"f64", 8},
                                                       {"c64", 8},
                                                       {"c128", 16},
                                                       {"pointer", 8}}};

} // namespace

int bytesOf(Element element) {
    return descriptions[static_cast<size_t>(element)].bytes;
}

std::string_view nameOf(Element element) {
    return descriptions[static_cast<size_t>(element)].name;
}

std::optional<Element> elementNamed(std::string_view name) {
    for (size_t index = 0; index < static_cast<size_t>(Element::Pointer); ++index) {
        if (descriptions[index].name == name) {
            return static_cast<Element>(index);
        }
    }
    return std::nullopt;
}

Element integerOf(int bytes, bool isSigned) {
    const Element narrowest = isSigned ? Element::I8 : Element::U8;
    return static_cast<Element>(static_cast<int>(narrowest) + std::countr_zero(static_cast<unsigned>(bytes)));
}

std::string nameOf(Type type) {
    if (type.isArray) {
        return fmt::format("{}[rank {}]", nameOf(type.element), type.rank);
    }
    if (type.lanes > 1) {
        return fmt::format("{}x{}", nameOf(type.element), type.lanes);
    }
    return std::string(nameOf(type.element));
}

} // namespace arrayc::ir
