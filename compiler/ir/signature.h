#pragma once

#include "ir/type.h"
#include "support/source.h"

#include <string>
#include <vector>

namespace arrayc::ir {

/// One argument of an export's C function.
struct Slot {
    /// Sizes and scalars go by value, the rest by pointer. A scalar result is an `Output` with no dimensions.
    enum class Role : uint8_t { Size, Scalar, Input, Inout, Output };

    Role role = Role::Size;
    /// As in the source; empty for a result without a name.
    std::string name;
    Element element = Element::I64;
    /// The source text of each dimension.
    std::vector<std::string> dimensions;
};

/// What callers know of an export.
struct Signature {
    std::string name;
    Span span;
    std::string comment;
    /// In the order of the C function's arguments.
    std::vector<Slot> slots;
};

} // namespace arrayc::ir
