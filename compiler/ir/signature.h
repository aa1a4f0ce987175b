#pragma once

#include "ir/type.h"
#include "support/source.h"

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

namespace arrayc::ir {

/// One argument of an export's C function.
struct Slot {
    /// Sizes and scalars go by value, the rest by pointer. A scalar result is an `Output` with no dimensions, and a
    /// complex scalar parameter such an `Input`. `Strides` and `Length` belong to the array before them.
    enum class Role : uint8_t { Size, Scalar, Input, Inout, Output, Strides, Length };
    enum class Layout : uint8_t { RowMajor, ColumnMajor, Strided };

    Role role = Role::Size;
    /// As in the source; empty for a result without a name.
    std::string name;
    Element element = Element::I64;
    /// The source text of each dimension.
    std::vector<std::string> dimensions;
    /// Only an array parameter can choose these two. The alignment is what `@align` asks for, in bytes.
    Layout layout = Layout::RowMajor;
    int64_t alignment = 1;

    [[nodiscard]] bool isByValue() const { return role == Role::Size || role == Role::Scalar; }
    /// Whether it points to memory of the host even where the arrays are on a device: strides, or a complex scalar.
    [[nodiscard]] bool isOnHost() const { return role == Role::Strides || (role == Role::Input && dimensions.empty()); }
    /// Whether it is a parameter in the source too.
    [[nodiscard]] bool isParameter() const { return role >= Role::Scalar && role <= Role::Inout; }
    [[nodiscard]] bool isArrayResult() const { return role == Role::Output && !dimensions.empty(); }
    [[nodiscard]] bool isColumnMajor() const { return layout == Layout::ColumnMajor; }
    /// As the source writes it: `f32`, or `f32[n, m + 1]`.
    [[nodiscard]] std::string typeText() const;
    /// The layout and the alignment as the source writes them: `@strided`, `@colmajor`, `@align(64)`.
    [[nodiscard]] std::vector<std::string> attributeTexts() const;
};

/// What `@ufunc` adds.
struct Ufunc {
    /// Parameters and results together: as many as NumPy 1 takes.
    static constexpr size_t mostOperands = 32;

    /// For each parameter and each result, the name or the number of each of its dimensions.
    std::vector<std::vector<std::string>> cores;
    /// That of `@identity`, as Python and the language both write it; or empty.
    std::string identity;

    [[nodiscard]] bool isElementwise() const { return std::ranges::all_of(cores, std::ranges::empty); }
};

/// What callers know of an export.
struct Signature {
    std::string name;
    Span span;
    std::string comment;
    /// In the order of the C function's arguments.
    std::vector<Slot> slots;
    /// Without the types of a generic export, or a prefix.
    std::string sourceName;
    std::optional<Ufunc> ufunc;

    /// Of the C function that queues a call in a context.
    [[nodiscard]] std::string queuedName() const { return name + "_on"; }
    /// Of the C function that gives this signature as data.
    [[nodiscard]] std::string describingName() const { return "arrayc_signature_of_" + name; }
};

} // namespace arrayc::ir
