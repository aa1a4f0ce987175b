#include "schedule/padding.h"

#include "schedule/nest.h"

#include <set>

namespace arrayc::schedule {

using namespace ir;

namespace {

/// An exact division may trap on the zeros of an extra lane.
bool suitsExtraLanes(const Op& op) {
    return isAccess(op.code) || (isPure(op.code) && op.code != Opcode::FloorDivide && op.code != Opcode::Modulo);
}

bool canLengthen(const Function& function, OpId id) {
    const Op& loop = function[id];
    const auto isInTheWay = [&](const Op& op) {
        const bool isControl = op.code == Opcode::Loop || op.code == Opcode::If;
        const bool fits =
            loop.plan.vectorized ? suitsExtraLanes(op) : isPure(op.code) || isAccess(op.code) || isControl;
        return op.plan.parallel || (&op != &loop && !fits);
    };
    return loop.results.empty() && !contains(function, id, isInTheWay);
}

/// The axis on which an access has the loop's index, if the extra iterations would stay within the array.
std::optional<size_t> paddedAxisOf(const Function& function, OpId loop, const Op& access, int64_t length) {
    const Values indices = function.indicesOf(access);
    const ValueSet inside = definedInside(function, loop);
    const auto own = std::ranges::find(indices, function.indexOf(function[loop]));
    const bool isOnlyOne =
        function[loop].plan.vectorized
            ? std::ranges::count_if(indices, [&](ValueId index) { return inside.contains(index); }) == 1
            : std::ranges::count(indices, function.indexOf(function[loop])) == 1;
    if (own == indices.end() || !isOnlyOne) {
        return std::nullopt;
    }
    const auto axis = static_cast<size_t>(own - indices.begin());
    const bool hasRoom = function.integerOf(function.shapeOf(access.operands[0])[axis]).value_or(0) >= length;
    return hasRoom ? std::optional(axis) : std::nullopt;
}

void padLanes(Function& function, OpId loop, const Padding& padding, int64_t length) {
    const ValueId count = function[loop].operands[0];
    const ValueId lane = function.indexOf(function[loop]);
    rewrite(function, function[loop].body(), [&](Builder& builder, OpId id) -> std::optional<Values> {
        if (function[id].code != Opcode::Load || padding.axes.contains(function[id].operands[0])) {
            return std::nullopt;
        }
        const ValueId array = function[id].operands[0];
        const Values indices = function.indicesOf(function[id]);
        const ValueId zero = builder.number(function.typeOf(function[id].result()), 0);
        return builder.branch(
            builder.less(lane, count), [&] { return Values{builder.load(array, indices)}; },
            [&] { return Values{zero}; });
    });
    const ValueId lengthened = Builder(function, function[loop].body()).index(length);
    function[loop].operands[0] = lengthened;
    function[loop].plan.lanes = std::min(function[loop].plan.lanes, static_cast<int>(length));
}

void appendPadded(Builder& builder, const Op& loop, const Padding& padding, int64_t length) {
    Function& function = builder.function;
    const ValueId last = builder.subtract(loop.operands[0], builder.index(1));
    const OpId longer = builder.openLoop(Opcode::Loop, builder.index(length), loop.order);
    function[longer].plan = loop.plan;
    const ValueId index = function.indexOf(function[longer]);
    builder.within(function[longer].body(), [&] { cloneIteration(builder, loop, builder.min(index, last), {}); });
    walk(function, longer, [&](OpId id) {
        Op& op = function[id];
        if (isAccess(op.code) && padding.axes.contains(op.operands[0])) {
            op.operands[1 + padding.axes.at(op.operands[0])] = index;
        }
    });
}

/// Whether the loops go along one axis of each array, and nothing else writes to it, which might use the room.
bool findAxes(const Function& function, RegionId tile, const ValueSet& arrays, int64_t length, Padding& padding) {
    const auto isAmong = [&](ValueId value) { return arrays.contains(value); };
    bool holds = true;
    std::set<OpId> accesses;
    for (const OpId loop : padding.loops) {
        walk(function, loop, [&](OpId id) {
            const Op& op = function[id];
            if (isAccess(op.code) && isAmong(op.operands[0])) {
                const std::optional<size_t> axis = paddedAxisOf(function, loop, op, length);
                holds = holds && axis && accesses.insert(id).second &&
                        padding.axes.try_emplace(op.operands[0], *axis).first->second == *axis;
            }
        });
    }
    walk(function, tile, [&](OpId id) {
        const Op& op = function[id];
        holds =
            holds && (op.code == Opcode::Load || accesses.contains(id) || std::ranges::none_of(op.operands, isAmong));
    });
    return holds;
}

} // namespace

std::optional<Padding> findPadding(const Function& function, RegionId tile, ValueId count, int64_t length) {
    ValueSet locals;
    ValueSet filled;
    Padding padding;
    walk(function, tile, [&](OpId id) {
        const Op& op = function[id];
        if (op.code == Opcode::Allocate) {
            locals.insert(op.result());
        } else if (op.code == Opcode::Loop && op.operands[0] == count && (op.plan.lanes > 0 || op.plan.unroll > 1)) {
            const ValueSet writes = analysis::effectsOf(function, id).writes;
            if (analysis::intersect(writes, locals)) {
                padding.loops.push_back(id);
                padding.isInLanes = padding.isInLanes && op.plan.vectorized;
                filled.insert(writes.begin(), writes.end());
            }
        }
    });
    const bool holds = !filled.empty() &&
                       std::ranges::all_of(filled, [&](ValueId array) { return locals.contains(array); }) &&
                       std::ranges::all_of(padding.loops, [&](OpId loop) { return canLengthen(function, loop); }) &&
                       findAxes(function, tile, filled, length, padding);
    return holds ? std::optional(padding) : std::nullopt;
}

void pad(Function& function, RegionId tile, const Padding& padding, int64_t length) {
    rewriteOutermost(function, tile, [&](Builder& builder, OpId id) -> std::optional<Values> {
        if (std::ranges::count(padding.loops, id) == 0) {
            return std::nullopt;
        }
        if (function[id].plan.vectorized) {
            padLanes(function, id, padding, length);
            return std::nullopt;
        }
        appendPadded(builder, function[id], padding, length);
        return Values{};
    });
}

} // namespace arrayc::schedule
