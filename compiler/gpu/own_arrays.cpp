#include "gpu/own_arrays.h"

#include "analysis/effects.h"
#include "gpu/gpu.h"
#include "ir/places.h"

namespace arrayc::gpu {

using namespace ir;

namespace {

/// The driver reserves a thread's own memory for all the threads that the GPU holds.
constexpr int64_t mostStackBytes = 1024;
/// The rest is for the copies of small histograms.
constexpr int64_t mostSharedBytes = 10 << 10;
/// What a team gets at most for an array that may be far smaller than its bound, or never be reached.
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
    const int64_t elementBytes = bytesOf(function.elementOf(op.result()));
    ValueId room = builder.product(shape);
    const int64_t known = std::min<int64_t>(function.integerOf(room).value_or(INT64_MAX), INT32_MAX) * elementBytes;
    const int64_t teamsInBlock = threadsInBlock / function.integerOf(teamSize).value_or(1);
    Place place = Place::Slices;
    if (!isOfTeam && stackBytes + known <= mostStackBytes) {
        place = Place::Stack;
        stackBytes += known;
    } else if (isOfTeam && function.isConstant(teamSize) && sharedBytes + known * teamsInBlock <= mostSharedBytes) {
        place = Place::Shared;
        sharedBytes += known * teamsInBlock;
    } else {
        const ValueId bytesOfPlace =
            builder.multiply(isOfTeam ? builder.index(1) : teamSize, builder.index(elementBytes));
        const bool varies =
            !std::ranges::all_of(op.operands, [&](ValueId extent) { return nest.isMadeOf(extent, {}); });
        if (varies || !isAlwaysReached(id)) {
            const ValueId most = builder.floorDivide(builder.index(largestDoubtfulArray), bytesOfPlace);
            room = builder.select(builder.atMost(room, most), room, varies ? most : builder.index(0));
            guard(id, room);
        }
        bytes = builder.add(bytes,
                            builder.min(builder.product(std::array{room, bytesOfPlace}), builder.index(maximumExtent)));
    }
    arrays.push_back({op.result(), isOfTeam, place, room});
    op.number = static_cast<int>(arrays.size());
}

bool OwnArrays::isAlwaysReached(OpId id) const {
    return std::ranges::count(nest.ops, id) > 0 && !analysis::effectsOf(function, nest.levels.front()).asserts;
}

void OwnArrays::guard(OpId id, ValueId room) {
    insertBefore(function, id, [&](Builder& before) {
        before.check(before.atMost(before.product(function[id].operands), room), Status::Memory,
                     function.signature.name + ": there is no memory for an array in a loop");
    });
}

void OwnArrays::allocate(ValueId teams) {
    for (Array& array : arrays) {
        if (array.place == Place::Slices) {
            const Values shape =
                array.isOfTeam ? Values{teams, array.room} : Values{array.room, builder.multiply(teams, teamSize)};
            array.memory = builder.allocate(function.elementOf(array.original), shape,
                                            function.definitionOf(array.original)->text);
        }
    }
}

// The slices of threads are interleaved, so that neighbours use neighbouring elements.
Mapping OwnArrays::place(Block& block, const Seat& seat) {
    Mapping placed;
    for (Array& array : arrays) {
        const Element element = function.elementOf(array.original);
        if (array.place == Place::Stack) {
            array.memory = block.keep(element, {array.room});
        } else if (array.place == Place::Shared) {
            array.memory =
                block.share(element, {builder.floorDivide(builder.index(threadsInBlock), teamSize), array.room});
        }
        placed.set(array.original, array.memory);
    }
    rewrite(function, block.body, [&](Builder& here, OpId id) -> std::optional<Values> {
        Op& access = function[id];
        const Op* definition =
            isAccess(access.code) ? function.definedBy(access.operands[0], Opcode::Allocate) : nullptr;
        if (definition == nullptr || definition->number == 0) {
            return std::nullopt;
        }
        const Array& array = arrays.at(definition->number - 1);
        const ValueId position = here.position(definition->operands, function.indicesOf(access));
        const Values operands = array.place == Place::Stack    ? Values{array.memory, position}
                                : array.place == Place::Shared ? Values{array.memory, seat.teamInBlock, position}
                                : array.isOfTeam               ? Values{array.memory, seat.team, position}
                                                               : Values{array.memory, position, seat.worker};
        access.operands = access.code == Opcode::Load ? operands : withAxis(operands, access.operands.back(), true);
        return std::nullopt;
    });
    return placed;
}

} // namespace arrayc::gpu
