#pragma once

// Making, reading and broadcasting tensors.

#include "check/context.h"

namespace arrayc::check {

Tensor scalar(Kind kind, ValueId value);
/// With the element type that the value has in the IR.
Tensor scalar(const Context& context, ValueId value);
/// The whole of an array of the IR.
Tensor whole(Context& context, ValueId array, bool weak = false);
/// A scalar or an array of constants; `shape` is constant.
Tensor table(Context& context, Kind kind, const Values& shape, const Values& elements);
Tensor weakIntegers(Context& context, const Values& shape, std::vector<Exact> elements);

/// The indices in the underlying array of one element of a window.
Values addressOf(Context& context, const Tensor& tensor, const Values& indices);
ValueId elementAt(Context& context, const Tensor& tensor, const Values& indices);
/// The same, for indices of a shape that the tensor broadcasts to.
ValueId broadcastElementAt(Context& context, const Tensor& tensor, const Values& indices);
/// Gives up if an array of this shape is too large to compute at compile time.
void limitElements(Context& context, const Values& shape);
/// Each index of a constant shape, in row-major order.
std::vector<Values> allIndices(Context& context, const Values& shape);
/// The elements of a tensor of constants, unless it is something else.
std::optional<Values> constantElements(Context& context, const Tensor& tensor);
/// The elements of a weak integer tensor, broadcast to `shape`; nothing if a run-time value chooses them.
std::optional<std::vector<Exact>> exactElements(Context& context, const Tensor& tensor, const Values& shape);

void limitRank(Context& context, size_t rank);
/// The tensor whose element at each index is given by `element`.
Tensor tabulate(Context& context, const Values& shape, bool weak, llvm::function_ref<ValueId(const Values&)> element);
/// The same, where `element` only chooses among the elements of `source`. Weak integers that constants choose stay
/// weak.
Tensor rearrange(Context& context, const Tensor& source, const Values& shape,
                 llvm::function_ref<ValueId(const Tensor&, const Values&)> element);
/// What the tensor holds now: a scalar is loaded, and a variable's elements are copied.
Tensor read(Context& context, const Tensor& tensor);

/// An error if the two extents are certain to differ, else a check unless they are certain to agree. `problem` gives
/// the text of the error.
void requireEqual(Context& context, ValueId left, ValueId right, size_t axis,
                  llvm::function_ref<std::string()> problem);
/// The shape that the operands broadcast to. `action` completes "cannot ... arrays of shape".
Values broadcastShapes(Context& context, std::span<const Values> shapes, std::string_view action);
Values broadcastShapes(Context& context, std::span<const Tensor> operands, std::string_view action);
/// Applies `element` to the broadcast operands.
Tensor map(Context& context, const std::vector<Tensor>& operands, bool weak, std::string_view action,
           llvm::function_ref<ValueId(const Values&)> element);

/// Requires that `source` broadcasts to the shape of `target`.
void requireStorable(Context& context, const Tensor& source, const Tensor& target);
/// Stores `source`, broadcast, into the window `target`; or combines it with what is there, if there is a
/// `reducer`. The two have one element type.
void write(Context& context, const Tensor& target, const Tensor& source, std::optional<ir::Reducer> reducer = {});

} // namespace arrayc::check
