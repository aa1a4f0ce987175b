#pragma once

// What an expression evaluates to while the checker runs. Types and shapes are here; the numbers are in the IR.

#include "ir/function.h"
#include "syntax/ast.h"

#include <memory>
#include <optional>

namespace arrayc::check {

using ir::Element;
using ir::ValueId;
using ir::Values;

/// An element type. A weak one is an `i64` constant, an `f64` or a `c128`, and gives way to the type of what it meets.
struct Kind {
    Element element = Element::I64;
    bool weak = false;

    bool operator==(const Kind&) const = default;
};

/// An integer constant. All have `exactBits` bits, and use less than half, so that one operation cannot overflow.
using Exact = llvm::APInt;
constexpr unsigned exactBits = 4096;

struct Axis {
    ValueId extent;
    /// The axis of the underlying array that this one moves along, by `step`; or -1.
    int source = -1;
    ValueId step;
    /// Where set and true, the extent is 0 only because a comprehension or generator had no element to take it from.
    ValueId vacant;
};

/// A scalar, or a strided window on an array of the IR. A window with no axes is one element, not yet loaded.
struct Tensor {
    Kind kind;
    ValueId value;
    /// Where the window starts on each axis of the array.
    Values starts;
    std::vector<Axis> axes;
    /// Of a weak integer: the scalar, or each element of the array.
    std::shared_ptr<const std::vector<Exact>> exact;
    /// Whether the array is the storage of a variable, which may change.
    bool variable = false;
    /// What the elements are if a vacant axis is given an extent.
    ValueId filler;

    [[nodiscard]] size_t rank() const { return axes.size(); }
    [[nodiscard]] Element element() const { return kind.element; }
    [[nodiscard]] Values shape() const {
        Values extents;
        for (const Axis& axis : axes) {
            extents.push_back(axis.extent);
        }
        return extents;
    }
};

/// The result of something that has been reported. Using it reports nothing more.
struct Poison {};
/// The result of a function that returns nothing.
struct Nothing {};
/// `f32`, or `f32[n, m]`.
struct TypeValue {
    Element element{};
    Values shape;
    /// Whether the first extent is only a bound, as in `f64[k <= n]`.
    bool bounded = false;
};
struct Builtin {
    std::string name;
};
/// The elements of a window that arrays of indices, or a mask, choose. They have not been read.
struct Selection {
    struct Pick {
        size_t axis = 0;
        /// Integers that broadcast to `picked`.
        Tensor indices;
        /// Whether they come from a mask. They are then in range, and choose no element twice.
        bool fromMask = true;
        /// What an error calls the axis.
        std::string where;
        Span span;
    };

    Tensor base;
    std::vector<Pick> picks;
    /// The extents that stand for the picked axes, and how many of the other axes come before them.
    Values picked;
    size_t position = 0;
    /// Set if all the picks come from this mask, and it covers the leading axes.
    std::optional<Tensor> mask;
};

struct Unit;
struct Binding;
struct Callee {
    const Unit* unit = nullptr;
    const ast::Function* function = nullptr;
    /// Of a function without a name: the values around it, as they were when it was made.
    std::shared_ptr<const std::vector<Binding>> captures;
};

struct Value;
using Tuple = std::vector<Value>;

struct Value : std::variant<Poison, Nothing, Tensor, Selection, Tuple, TypeValue, Builtin, Callee, std::string> {
    using variant::variant;

    template <typename Alternative>
    [[nodiscard]] const Alternative* as() const {
        return std::get_if<Alternative>(this);
    }
};

/// Those of a tuple, or else the value alone.
inline Tuple itemsOf(const Value& value) {
    return value.as<Tuple>() != nullptr ? *value.as<Tuple>() : Tuple(1, value);
}

struct Binding {
    std::string name;
    Value value;
    /// Why it cannot be assigned to, such as "a parameter"; empty for a variable.
    std::string_view role;
};

} // namespace arrayc::check
