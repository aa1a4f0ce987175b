#pragma once

// Finding an operation, and changing the code around it.

#include "ir/walk.h"

namespace arrayc::ir {

/// Where an operation stands.
struct Place {
    RegionId region;
    size_t position = 0;
    /// The operations that it is inside, outermost first.
    std::vector<OpId> around;

    [[nodiscard]] bool isInside(OpId op) const { return std::ranges::count(around, op) > 0; }
};

Place placeOf(const Function& function, OpId op);

/// Puts what `make` appends in the place of `op`, and the values that it gives in the place of the results.
void replace(Function& function, OpId op, llvm::function_ref<Values(Builder&)> make);
/// Runs `fill` with a builder that appends in front of `op`.
void insertBefore(Function& function, OpId op, llvm::function_ref<void(Builder&)> fill);

} // namespace arrayc::ir
