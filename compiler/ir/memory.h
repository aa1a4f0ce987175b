#pragma once

// Code that asks where arrays lie.

#include "ir/builder.h"

namespace arrayc::ir {

/// An `i64` that saturates.
ValueId bytesOfArray(Builder& builder, ValueId array);
/// A `u64`.
ValueId addressOfArray(Builder& builder, ValueId array);
/// Whether two arrays share a byte.
ValueId arraysOverlap(Builder& builder, ValueId first, ValueId second);

} // namespace arrayc::ir
