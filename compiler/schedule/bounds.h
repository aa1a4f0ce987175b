#pragma once

#include "ir/walk.h"

namespace arrayc::schedule {

/// The indices `begin..end` on one axis of an array, within its extent.
struct Stretch {
    ir::ValueId begin;
    ir::ValueId end;
    /// A constant that `end - begin` never exceeds, if there is one.
    std::optional<int64_t> longest;
};

using Box = std::vector<Stretch>;

/// Appends code for the start of an iteration of `loop`, which finds a box around all that the iteration loads from
/// the arrays. Those have one shape. Where an index is not understood, the box has the whole axis.
Box boxReadIn(ir::Builder& builder, ir::OpId loop, const ir::Values& arrays);

/// `end - begin`, in a form that shows the constant bound.
ir::ValueId lengthOf(ir::Builder& builder, const Stretch& stretch);

} // namespace arrayc::schedule
