#include "gpu/own_arrays.h"

#include "gpu/gpu.h"
#include "schedule/nest.h"

namespace arrayc::gpu {

using namespace ir;

namespace {

/// The driver reserves a thread's own memory for all the threads that the GPU holds.
constexpr int64_t mostStackBytes = 1024;
/// The rest is for the copies of small histograms.
constexpr int64_t mostSharedBytes = 10 << 10;
/// An array that may never be reached gets no more than this, and fails if it needs more.
constexpr int64_t largestDoubtfulArray = int64_t{1} << 30;

} // namespace

OwnArrays::OwnArrays(Builder& builder, const Nest& nest, const SharedLoops& shared, ValueId teamBits)
    : builder(builder), function(builder.function), nest(nest),
      teamSize(builder.apply(Opcode::ShiftLeft, {builder.index(1), teamBits})), bytes(builder.index(0)) {
    std::vector<OpId> ofTeams = shared.loops.empty() ? std::vector<OpId>{} : nest.ops;
    for (const OpId around : shared.around) {
        for (const RegionId region : function[around].regions) {
            std::ranges::copy(function[region].ops, std::back_inserter(ofTeams));
        }
    }
    std::vector<OpId> allocations;
    walk(function, nest.levels.front(), [&](OpId id) {
        if (function[id].code == Opcode::Allocate) {
            allocations.push_back(id);
        }
    });
    for (const OpId id : allocations) {
        add(id, std::ranges::count(ofTeams, id) > 0);
    }
}

void OwnArrays::add(OpId id, bool isOfTeam) {
    Op& op = function[id];
    Values shape;
    for (const ValueId extent : op.operands) {
        shape.push_back(builder.max(nest.mostOf(builder, extent), builder.index(0)));
    }
    const ValueId one = builder.product(withAxis(shape, builder.index(bytesOf(function.elementOf(op.result()))), true));
    const int64_t known = std::min<int64_t>(function.integerOf(one).value_or(INT64_MAX), INT32_MAX);
    const int64_t teamsInBlock = threadsInBlock / function.integerOf(teamSize).value_or(1);
    op.onStack = !isOfTeam && stackBytes + known <= mostStackBytes;
    op.shared = isOfTeam && function.isConstant(teamSize) && sharedBytes + known * teamsInBlock <= mostSharedBytes;
    stackBytes += op.onStack ? known : 0;
    sharedBytes += op.shared ? known * teamsInBlock : 0;
    const bool isCertain =
        std::ranges::count(nest.ops, id) > 0 &&
        std::ranges::all_of(op.operands, [&](ValueId extent) { return nest.isMadeOf(extent, {}); }) &&
        !analysis::effectsOf(function, nest.levels.front()).asserts;
    if (!function.isConstant(one) && !isCertain) {
        shape[0] = builder.select(builder.atMost(one, builder.index(largestDoubtfulArray)), shape[0], builder.index(0));
        guard(id, shape);
    }
    if (!op.onStack && !op.shared) {
        const Values factors = {isOfTeam ? builder.index(1) : teamSize, builder.min(one, builder.index(maximumExtent))};
        bytes = builder.add(bytes, builder.min(builder.product(factors), builder.index(maximumExtent)));
    }
    arrays.push_back({id, isOfTeam, shape});
    op.number = static_cast<int>(arrays.size());
}

void OwnArrays::guard(OpId id, const Values& shape) {
    const schedule::Place place = schedule::placeOf(function, id);
    Builder before(function, place.region, function[id].span);
    before.insertAt(place.position, [&] {
        ValueId fits = before.truth(true);
        for (size_t axis = 0; axis < shape.size(); ++axis) {
            fits = before.both(fits, before.atMost(function[id].operands[axis], shape[axis]));
        }
        before.check(fits, Status::Memory, function.signature.name + ": there is no memory for an array in a loop");
    });
}

void OwnArrays::allocate(ValueId teams) {
    for (Array& array : arrays) {
        const Op& op = function[array.definition];
        if (!op.onStack && !op.shared) {
            const ValueId owners = array.isOfTeam ? teams : builder.multiply(teams, teamSize);
            array.slices = builder.allocate(function.elementOf(op.result()),
                                            withAxis(array.shape, owners, !array.isOfTeam), op.text);
        }
    }
}

// The slices of threads are interleaved, so that neighbours use neighbouring elements.
Mapping OwnArrays::place(Block& block, const Seat& seat) {
    std::vector<OpId> copies;
    walk(function, block.body, [&](OpId id) {
        if (function[id].code == Opcode::Allocate && function[id].number > 0) {
            copies.push_back(id);
        }
    });
    Mapping placed;
    for (const OpId id : copies) {
        Op& op = function[id];
        const Array& array = arrays.at(std::exchange(op.number, 0) - 1);
        ValueId memory = op.onStack ? op.result() : array.slices;
        if (op.onStack) {
            op.operands = array.shape;
        } else if (std::exchange(op.shared, false)) {
            const ValueId teams = builder.floorDivide(builder.index(threadsInBlock), teamSize);
            memory = block.share(function.elementOf(op.result()), withAxis(array.shape, teams, false));
            addAxis(function, block.body, op.result(), memory, seat.teamInBlock, false);
        } else {
            addAxis(function, block.body, op.result(), memory, array.isOfTeam ? seat.team : seat.worker,
                    !array.isOfTeam);
        }
        placed.set(function[array.definition].result(), memory);
    }
    return placed;
}

} // namespace arrayc::gpu
