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

/// The count of a loop, if it is known; for a chunk, whose count is the lesser of two, the one that is.
ValueId tripsBefore(Builder& builder, const Op& loop, const ValueSet& unknown) {
    const ValueId count = loop.operands[0];
    if (!unknown.contains(count)) {
        return loop.code == Opcode::Loop ? count : builder.index(assumedTrips);
    }
    if (const Op* lesser = builder.function.definedBy(count, Opcode::Min)) {
        for (const ValueId bound : lesser->operands) {
            if (!unknown.contains(bound)) {
                return builder.max(bound, builder.index(0));
            }
        }
    }
    return builder.index(assumedTrips);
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
