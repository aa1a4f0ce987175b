#pragma once

// Indexing, slicing and transposing. None of these reads an element.

#include "check/conversion.h"

namespace arrayc::check {

/// One item between the brackets.
struct Subscript {
    enum class Form : uint8_t { Index, Slice, NewAxis, Ellipsis };

    Form form = Form::Slice;
    Span span;
    /// An integer scalar.
    Tensor index;
    /// Each is an `i64`, or none.
    ValueId start;
    ValueId stop;
    ValueId step;
};

/// `name` is what run-time errors call the array.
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
/// Whether two windows on one array share an element, as a run-time value.
ValueId overlap(Context& context, const Tensor& first, const Tensor& second);

} // namespace arrayc::check
