#pragma once

// The start of an export, up to its `Enter`, for callers that have arrays where C has sizes and pointers.

#include "ir/walk.h"

namespace arrayc::ir {

/// Where a size can be read: it is the extent of an argument on this axis, less the offset.
struct SizeSource {
    size_t slot = 0;
    size_t axis = 0;
    int64_t offset = 0;
};

/// For the slot of a size, from the text of the dimensions of the arguments that are given.
std::optional<SizeSource> sourceOfSize(const Signature& signature, size_t slot,
                                       llvm::function_ref<bool(size_t)> isGiven);

/// Gives the array that stands for a view of the argument in this slot, with these extents.
using ViewMaker = llvm::function_ref<ValueId(size_t slot, const Op& view, const Values& extents)>;

/// Appends the entry of `source`, without what concerns pointers and strides. The caller maps the sizes and the
/// scalars. Gives the position in the body of the first operation after the entry.
size_t cloneEntry(Builder& builder, const Function& source, Mapping& mapping, ViewMaker makeView);

/// A function that takes the arguments of the export and then a table with a row of `maximumRank` words for each. It
/// writes there the shape that the export takes each array to have, and uses no array.
Function shapeFunctionOf(const Function& source);

} // namespace arrayc::ir
