#include "analysis/cost.h"

#include "ir/walk.h"

#include <algorithm>

namespace arrayc::analysis {

using namespace ir;

namespace {

/// Estimates are capped, so that sums of them cannot overflow.
constexpr int64_t largestEstimate = int64_t{1} << 40;

double tripsOf(const Function& function, const Op& op, ValueId count) {
    const auto trips = static_cast<double>(function.integerOf(count).value_or(assumedTrips));
    return op.code == Opcode::While ? std::min<double>(trips, assumedTrips) : trips;
}

/// The count, if it is known. For a chunk, whose count is the lesser of two, the one that is; also for groups of that.
ValueId knownBoundOf(Builder& builder, ValueId count, const ValueSet& unknown) {
    const Function& function = builder.function;
    if (!unknown.contains(count)) {
        return count;
    }
    if (const Op* lesser = function.definedBy(count, Opcode::Min)) {
        const auto bound = std::ranges::find_if(lesser->operands, [&](ValueId one) { return !unknown.contains(one); });
        return bound != lesser->operands.end() ? builder.max(*bound, builder.index(0)) : ValueId{};
    }
    const Op* groups = function.definedBy(count, Opcode::FloorDivide);
    const ValueId whole = groups != nullptr && function.integerOf(groups->operands[1]) > 0
                              ? knownBoundOf(builder, groups->operands[0], unknown)
                              : ValueId{};
    return whole ? builder.floorDivide(whole, groups->operands[1]) : whole;
}

ValueId tripsBefore(Builder& builder, const Op& loop, const ValueSet& unknown) {
    const ValueId bound = loop.code == Opcode::Loop ? knownBoundOf(builder, loop.operands[0], unknown) : ValueId{};
    return bound ? bound : builder.index(assumedTrips);
}

ValueId estimate(Builder& builder, RegionId region, const ValueSet& unknown) {
    const Function& function = builder.function;
    int64_t fixed = 1;
    ValueId total = builder.index(0);
    for (const OpId id : function[region].ops) {
        const Op& op = function[id];
        fixed += infoOf(op.code).cost;
        for (const RegionId nested : op.regions) {
            ValueId work = estimate(builder, nested, unknown);
            if (isLoop(op.code)) {
                const ValueId trips = tripsBefore(builder, op, unknown);
                work = builder.min(builder.product(std::array{work, trips}), builder.index(largestEstimate));
            }
            total = builder.add(total, work);
        }
    }
    return builder.add(total, builder.index(fixed));
}

} // namespace

double costOf(const Function& function, OpId id) {
    const Op& op = function[id];
    double inner = 0;
    for (const RegionId region : op.regions) {
        inner += costOf(function, region);
    }
    const size_t counts = isLoop(op.code) ? 1 : op.code == Opcode::Build ? op.operands.size() : 0;
    for (size_t axis = 0; axis < counts; ++axis) {
        inner = (inner + 1) * tripsOf(function, op, op.operands[axis]);
    }
    return infoOf(op.code).cost + inner;
}

double costOf(const Function& function, RegionId region) {
    double total = 0;
    for (const OpId op : function[region].ops) {
        total += costOf(function, op);
    }
    return total;
}

ValueId estimateIteration(Builder& builder, OpId outer, OpId loop) {
    return estimate(builder, builder.function[loop].body(), definedInside(builder.function, outer));
}

} // namespace arrayc::analysis
