#pragma once

// Indexing with arrays: gathers, scatters and masks.

#include "check/window.h"

namespace arrayc::check {

/// At least one item is an array. `name` is what run-time errors call the base.
Selection select(Context& context, const Tensor& base, std::span<const Subscript> items, std::string_view name);

/// What each tensor and selection in the value holds now.
Value read(Context& context, const Value& value);

/// Like `write` for a window. Where an element is chosen several times, the last store wins, and all updates count.
void write(Context& context, const Selection& target, const Tensor& source, std::optional<ir::Reducer> reducer = {});
/// Replaces each chosen element, in order, with what `combine` gives for it and the element of `source`.
void update(Context& context, const Selection& target, const Tensor& source,
            llvm::function_ref<ValueId(ValueId, ValueId)> combine);

} // namespace arrayc::check
