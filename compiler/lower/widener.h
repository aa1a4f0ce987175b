#pragma once

#include "analysis/variation.h"
#include "lower/target.h"

namespace arrayc::lower {

/// Appends one step of a loop that runs several of its iterations at once, one in each lane.
///
/// Code runs under a mask of the lanes that are active, of which there is always at least one. So a uniform operation
/// runs just when some iteration would have run it, and needs no mask.
class Widener {
public:
    Widener(ir::Builder& builder, const analysis::Variation& variation, Target target, int lanes);

    /// The iterations from `first` on. Gives what the body yields, as vectors.
    ir::Values step(const ir::Op& loop, ir::ValueId first, ir::ValueId active);
    /// These writes go past the caches if `condition` holds.
    void stream(std::vector<ir::OpId> writes, ir::ValueId condition);

    ir::ValueId broadcast(ir::ValueId value);
    /// Whether each lane's number is below `count`.
    ir::ValueId firstLanes(ir::ValueId count);

private:
    [[nodiscard]] ir::Type widened(ir::ValueId value) const {
        return ir::Type::vector(function.elementOf(value), lanes);
    }
    ir::ValueId vectorOf(ir::ValueId value);
    /// A vector if `like` is varying, else a scalar.
    ir::ValueId inFormOf(ir::ValueId like, ir::ValueId value);
    ir::ValueId strideOf(ir::ValueId value);
    ir::ValueId anyLane(ir::ValueId vector);

    void addRegion(ir::RegionId region);
    void add(ir::OpId id);
    void addLinear(const ir::Op& op);
    void addArray(const ir::Op& op);
    std::array<ir::ValueId, 2> offsetAndStrideOf(const ir::Op& access);
    void addAccess(ir::OpId id);
    void addGuarded(const ir::Op& op);
    void addUniformBranch(const ir::Op& op);
    void addDivergentBranch(const ir::Op& op);
    ir::Values addArm(ir::RegionId arm, ir::ValueId taken, const ir::Values& otherwise);
    void addUniformLoop(const ir::Op& op);
    void addDivergentLoop(const ir::Op& op);

    ir::Function& function;
    ir::Builder& builder;
    const analysis::Variation& variation;
    Target target;
    int lanes;
    /// Of the loop that is in the lanes.
    ir::ValueId index;
    ir::ValueId mask;
    /// A uniform value, the first lane of a linear one, or the vector of a varying one.
    ir::Mapping values;
    std::unordered_map<ir::ValueId, ir::ValueId> strides;
    std::vector<ir::OpId> streamedWrites;
    ir::ValueId streams;
};

} // namespace arrayc::lower
