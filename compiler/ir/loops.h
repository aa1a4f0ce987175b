#pragma once

// Taking loops apart, and making new ones of their iterations.

#include "ir/walk.h"

namespace arrayc::ir {

/// The count of a loop, or the extents of a `Build`: one for each index of its region. Other operations have none.
std::span<const ValueId> countsOf(const Op& op);
/// What the results of a loop start from.
Values initialValuesOf(const Op& loop);
/// A constant that the count never exceeds, as for the inner loop of a split.
std::optional<int64_t> constantBoundOf(const Function& function, ValueId count);
/// Whether a loop is nested in the operation.
bool holdsLoop(const Function& function, OpId op);
/// The `shift` of a place `index + shift`, or none.
ValueId shiftFrom(const Function& function, ValueId place, ValueId index);

/// The reducers and initial values of a loop, or with `initial` other ones.
std::vector<Accumulator> accumulatorsOf(const Op& loop, std::span<const ValueId> initial = {});
/// What a part of the loop starts from: the carried values as they are, and the identity for each reduction.
Values startOfPart(Builder& builder, const Op& loop, const Values& carried);

/// Appends one iteration of the loop, and gives what it yields.
Values cloneIteration(Builder& builder, const Op& loop, ValueId index, const Values& carried = {},
                      Mapping mapping = {});
/// Appends `count` iterations from `first` on, and gives the totals with theirs.
Values writeOutIterations(Builder& builder, const Op& loop, ValueId first, int64_t count, Values totals);
/// Appends a loop over `count` iterations from `first` on, with the same plan. Gives its results.
Values cloneRange(Builder& builder, const Op& loop, ValueId first, ValueId count,
                  std::span<const Accumulator> accumulators);
/// Appends a copy of the operation, and gives its results.
Values cloneWhole(Builder& builder, OpId op);
/// Appends the operation itself, and gives its results. So a rule of `rewriteOutermost` stays out of it.
Values keepWhole(Builder& builder, OpId op);

} // namespace arrayc::ir
