#pragma once

#include "schedule/flat_nest.h"

namespace arrayc::gpu {

/// Independent loops directly inside one another, whose iterations are shared among the blocks of a kernel.
class Nest {
public:
    /// `joins` says whether an inner loop is to be a level too, where that is possible.
    Nest(ir::Function& function, ir::OpId outermost, const analysis::Scatters& scatters,
         llvm::function_ref<bool(const ir::Op&)> joins);
    /// With the loops that are marked for blocks.
    Nest(ir::Function& function, ir::OpId outermost, const analysis::Scatters& scatters);

    ir::Function& function;
    std::vector<ir::OpId> levels;
    /// What one iteration runs: all that stands before each inner level, and then the body of the last.
    std::vector<ir::OpId> ops;
    ir::ValueSet inside;

    [[nodiscard]] const ir::Op& outermost() const { return function[levels.front()]; }
    [[nodiscard]] const ir::Op& innermost() const { return function[levels.back()]; }
    [[nodiscard]] ir::Values counts() const;
    /// Lets the index of each level stand for one of these.
    [[nodiscard]] ir::Mapping at(const ir::Values& indices) const;
    /// Appends an iteration, and gives what it yields.
    ir::Values run(ir::Builder& builder, ir::Mapping& mapping) const;
    /// Appends the computation of a value from what the mapping has. Gives none unless that is arithmetic alone.
    ir::ValueId compute(ir::Builder& builder, ir::ValueId value, ir::Mapping& mapping) const;
    /// Whether the value is arithmetic on `known`, and on values from outside the nest.
    [[nodiscard]] bool isMadeOf(ir::ValueId value, const ir::Values& known) const;
    [[nodiscard]] ir::Values indices() const;
    /// Appends code for before the nest: a number that an extent or a count inside it never exceeds. Or gives none.
    ir::ValueId mostOf(ir::Builder& builder, ir::ValueId extent) const;
};

/// The indices of the element at this position, in row-major order.
ir::Values indicesAt(ir::Builder& builder, const ir::Values& shape, ir::ValueId position);

/// `count` positions: `first`, `first + step`, ...
struct Stride {
    ir::ValueId first;
    ir::ValueId step;
    ir::ValueId count;
};

/// Those below `end`.
Stride strideBelow(ir::Builder& builder, ir::ValueId first, ir::ValueId end, ir::ValueId step);

/// Appends a loop over the positions. The body gives the terms of the reductions that `like` has.
ir::Values reduceOver(ir::Builder& builder, Stride stride, const ir::Op& like,
                      llvm::function_ref<ir::Values(ir::ValueId)> body);
void forEachOf(ir::Builder& builder, Stride stride, llvm::function_ref<void(ir::ValueId)> body);

/// What changes nothing, for each reduction of the loop.
ir::Values identitiesOf(ir::Builder& builder, const ir::Op& loop);

/// Appends the reductions of the loop over the totals of its parts, which lie along the last axis of `partials`.
ir::Values reduceParts(ir::Builder& builder, const ir::Op& loop, const ir::Values& initial, const ir::Values& partials,
                       const ir::Values& row);

/// Gives each access to `array` in the region to `wider`, which has one more axis, either first or last.
void addAxis(ir::Function& function, ir::RegionId region, ir::ValueId array, ir::ValueId wider, ir::ValueId index,
             bool isLast);

} // namespace arrayc::gpu
