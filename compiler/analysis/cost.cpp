#include "analysis/cost.h"

#include "ir/loops.h"
#include "ir/speculation.h"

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

/// Follows the middle iteration of each loop, which stands for all of them, as in a triangle or a row of tiles.
class Estimator {
public:
    Estimator(Builder& builder, OpId outer, OpId wanted)
        : builder(builder), function(builder.function), wanted(wanted), inside(definedInside(function, outer)) {
        workOf(outer);
    }

    /// Of one iteration of the wanted loop.
    ValueId found;

private:
    /// None if it depends on data.
    ValueId typical(ValueId value) {
        if (!inside.contains(value) || typicals.contains(value)) {
            return typicals(value);
        }
        const Op* op = function.definitionOf(value);
        const bool isKnown = op != nullptr && isPure(op->code) && op->code != Opcode::Call &&
                             std::ranges::all_of(op->operands, [&](ValueId one) { return bool(typical(one)); });
        typicals.set(value, isKnown ? speculate(builder, *op, typicals(op->operands)) : ValueId{});
        return typicals(value);
    }

    ValueId tripsOf(const Op& loop) {
        const ValueId count = loop.code == Opcode::Loop ? typical(loop.operands[0]) : ValueId{};
        return count ? builder.max(count, builder.index(0)) : builder.index(assumedTrips);
    }

    /// Of the regions of the operation.
    ValueId workOf(OpId id) {
        const Op& op = function[id];
        if (!isLoop(op.code)) {
            ValueId total = builder.index(0);
            for (const RegionId region : op.regions) {
                total = builder.add(total, workOf(region));
            }
            return total;
        }
        const ValueId trips = tripsOf(op);
        const ValueId last = builder.max(builder.subtract(trips, builder.index(1)), builder.index(0));
        typicals.set(function.indexOf(op), builder.exactly(Opcode::FloorDivide, last, builder.index(2)));
        const ValueId work = workOf(op.body());
        found = id == wanted ? work : found;
        return builder.min(builder.product(std::array{work, trips}), builder.index(largestEstimate));
    }

    ValueId workOf(RegionId region) {
        int64_t fixed = 1;
        ValueId total = builder.index(0);
        for (const OpId id : function[region].ops) {
            fixed += infoOf(function[id].code).cost;
            total = builder.add(total, workOf(id));
        }
        return builder.add(total, builder.index(fixed));
    }

    Builder& builder;
    const Function& function;
    OpId wanted;
    ValueSet inside;
    Mapping typicals;
};

} // namespace

double costOf(const Function& function, OpId id) {
    const Op& op = function[id];
    double inner = 0;
    for (const RegionId region : op.regions) {
        inner += costOf(function, region);
    }
    for (const ValueId count : countsOf(op)) {
        inner = (inner + 1) * tripsOf(function, op, count);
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
    return Estimator(builder, outer, loop).found;
}

} // namespace arrayc::analysis
