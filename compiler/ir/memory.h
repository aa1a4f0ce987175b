#pragma once

// Code that asks where arrays lie.

#include "ir/builder.h"

namespace arrayc::ir {

/// How far in bytes the array reaches before the element whose indices are 0. Like the next, it saturates.
ValueId bytesBelowArray(Builder& builder, ValueId array);
/// From the start of its lowest element to the end of its highest.
ValueId bytesOfArray(Builder& builder, ValueId array);
/// A `u64`.
ValueId addressOfArray(Builder& builder, ValueId array);
/// Whether two arrays share a byte; or with strides, whether their spans do.
ValueId arraysOverlap(Builder& builder, ValueId first, ValueId second);

} // namespace arrayc::ir
