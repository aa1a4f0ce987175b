#pragma once

#include "analysis/scatters.h"
#include "ir/walk.h"

namespace arrayc::schedule {

/// Independent loops directly inside one another, whose iterations are numbered as one range. That range can be cut
/// anywhere, so that it does not matter which of the loops is long.
class FlatNest {
public:
    /// `joins` says whether an inner loop is to be cut too, where that is possible.
    FlatNest(ir::Function& function, ir::OpId outermost, const analysis::Scatters& scatters,
             llvm::function_ref<bool(const ir::Op&)> joins);

    [[nodiscard]] const std::vector<ir::OpId>& loops() const { return levels; }

    [[nodiscard]] ir::OpId innermost() const { return levels.back(); }
    /// The number of iterations of the loops from `level` inwards.
    ir::ValueId count(ir::Builder& builder, size_t level = 0) const;
    /// Appends loops over the iterations `begin..end`, and gives their reductions, which start from `initial`.
    ir::Values run(ir::Builder& builder, ir::ValueId begin, ir::ValueId end, const ir::Values& initial) const;

private:
    ir::Values runLevel(ir::Builder& builder, size_t level, ir::ValueId begin, ir::ValueId end,
                        const ir::Values& initial, ir::Mapping& mapping) const;

    const ir::Function& function;
    std::vector<ir::OpId> levels;
};

} // namespace arrayc::schedule
