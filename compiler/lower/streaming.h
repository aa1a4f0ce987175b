#pragma once

// Stores of a vector loop that go past the caches.

#include "analysis/variation.h"
#include "ir/builder.h"

namespace arrayc::lower {

constexpr int64_t cacheLine = 64;

/// Whether a `Read` or `Write` in the body of the loop moves on by one element, from an offset that `firstOffsetOf` can
/// find.
bool isContiguous(const ir::Function& function, const ir::Op& loop, const analysis::Variation& variation,
                  const ir::Op& access);

/// Appends the offset of such an access in the first iteration.
ir::ValueId firstOffsetOf(ir::Builder& builder, const ir::Op& loop, const ir::Op& access);

/// The writes that ask to be streamed, and can be in steps of `lanes`. The lanes of a reduction follow the logical
/// index, so only a loop without one may start where the address suits it.
std::vector<ir::OpId> findStreamedWrites(const ir::Function& function, const ir::Op& loop,
                                         const analysis::Variation& variation, int lanes);

/// Takes the first iteration, the count, and whether to stream.
using RangeRunner = llvm::function_ref<void(ir::ValueId, ir::ValueId, ir::ValueId)>;

/// Runs the iterations before the first whole cache line as a range of their own, and then the rest. Both share the
/// code.
void runAligned(ir::Builder& builder, const ir::Op& loop, const std::vector<ir::OpId>& writes, RangeRunner runRange);

} // namespace arrayc::lower
