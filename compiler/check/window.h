#pragma once

// Indexing, slicing and transposing. Only `flattened` reads elements.

#include "check/conversion.h"

namespace arrayc::check {

/// One item between the brackets.
struct Subscript {
    enum class Form : uint8_t { Index, Slice, NewAxis, Ellipsis, Gather, Mask };

    Form form = Form::Slice;
    Span span;
    /// An integer scalar, an integer array or a `bool` array.
    Tensor index;
    /// Each is an `i64`, or none.
    ValueId start;
    ValueId stop;
    ValueId step;
};

/// What the message of a check calls an axis of the array `name`.
std::string describeAxis(size_t axis, std::string_view name);
/// The position that an integer scalar chooses on an axis, after checking it. It may count from the end only if that is
/// allowed.
ValueId checkedPosition(Context& context, const Tensor& index, ValueId extent, bool mayCountFromEnd,
                        const std::string& where);
/// No item is an array. `name` is what run-time errors call the array.
Tensor subscript(Context& context, const Tensor& base, std::span<const Subscript> items, std::string_view name);

/// Axis `k` of the result is axis `order[k]` of the tensor.
Tensor permute(const Tensor& tensor, std::span<const size_t> order);
Tensor reverseAxes(Tensor tensor);
/// Inserts an axis of extent 1.
Tensor withNewAxis(Context& context, Tensor tensor, size_t position);
/// The position of an axis that may count from the end.
size_t resolveAxis(Context& context, int64_t axis, size_t rank);

/// Whether the window is all of its array, as a variable is.
bool coversArray(Context& context, const Tensor& window);
/// The same, with its elements in their own order.
bool isWholeArray(Context& context, const Tensor& window);
/// The elements in row-major order, along one axis. It is a copy unless they lie like that already.
Tensor flattened(Context& context, const Tensor& tensor);
/// Whether two windows on one array share an element, as a run-time value.
ValueId overlap(Context& context, const Tensor& first, const Tensor& second);

} // namespace arrayc::check
