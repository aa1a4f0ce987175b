#pragma once

#include "ir/walk.h"

#include <llvm/ADT/FunctionExtras.h>

namespace arrayc::schedule {

/// Both ends belong to it. An end that is not known is none.
struct Bounds {
    ir::ValueId low;
    ir::ValueId high;
};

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
/// The same for some of the loads.
Box boxReadIn(ir::Builder& builder, ir::OpId loop, const ir::Values& shape, const std::vector<ir::OpId>& loads);

/// Gives a function that appends code for before the loop, which bounds an integer in its first iteration. The ends are
/// right modulo 2^64.
llvm::unique_function<Bounds(ir::ValueId)> boundsInFirstIteration(ir::Builder& builder, ir::OpId loop);

/// Appends code for before the loop: a number that an extent or a count inside it never exceeds. Or gives none.
ir::ValueId mostInAnyIteration(ir::Builder& builder, ir::OpId loop, ir::ValueId extent);

/// `end - begin`, in a form that shows the constant bound.
ir::ValueId lengthOf(ir::Builder& builder, const Stretch& stretch);
/// An extent for a buffer that holds the stretch of an axis. It is the same in each iteration, if it can be.
ir::ValueId roomFor(ir::Builder& builder, const Stretch& stretch, ir::ValueId extent);

} // namespace arrayc::schedule
