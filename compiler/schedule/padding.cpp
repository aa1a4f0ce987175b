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

/// Whether extra iterations can have no effect but on the arrays that the loop writes: no total, check, call or thread.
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
    builder.within(function[longer].body(), [&] { cloneIteration(builder, loop, builder.min(index, last)); });
    walk(function, longer, [&](OpId id) {
        Op& op = function[id];
        if (isAccess(op.code) && padding.axes.contains(op.operands[0])) {
            op.operands[1 + padding.axes.at(op.operands[0])] = index;
        }
    });
}

/// Gives none unless the loops go along one axis of each array, and nothing else writes to it, which might use the
/// room.
std::optional<Axes> findAxes(const Function& function, RegionId tile, const std::vector<OpId>& loops,
                             const ValueSet& arrays, int64_t length) {
    const auto isAmong = [&](ValueId value) { return arrays.contains(value); };
    Axes axes;
    std::set<OpId> seen;
    bool holds = true;
    for (const OpId loop : loops) {
        walk(function, loop, [&](OpId id) {
            const Op& op = function[id];
            if (!isAccess(op.code) || !isAmong(op.operands[0])) {
                return;
            }
            const std::optional<size_t> axis = paddedAxisOf(function, loop, op, length);
            const size_t firstAxis = axes.try_emplace(op.operands[0], axis.value_or(0)).first->second;
            const bool isInOneLoop = seen.insert(id).second;
            holds = holds && axis == firstAxis && isInOneLoop;
        });
    }
    walk(function, tile, [&](OpId id) {
        const Op& op = function[id];
        holds = holds && (op.code == Opcode::Load || seen.contains(id) || std::ranges::none_of(op.operands, isAmong));
    });
    return holds ? std::optional(axes) : std::nullopt;
}

} // namespace

std::optional<Padding> findPadding(const Function& function, RegionId tile, ValueId count, int64_t length) {
    ValueSet locals;
    ValueSet filled;
    std::vector<OpId> loops;
    walk(function, tile, [&](OpId id) {
        const Op& op = function[id];
        const bool isMarked = op.plan.vectorized ? op.plan.lanes > 0 : op.plan.unroll > 1;
        if (op.code == Opcode::Allocate) {
            locals.insert(op.result());
        } else if (op.code == Opcode::Loop && op.operands[0] == count && isMarked) {
            const ValueSet writes = analysis::effectsOf(function, id).writes;
            if (analysis::intersect(writes, locals)) {
                loops.push_back(id);
                filled.insert(writes.begin(), writes.end());
            }
        }
    });
    if (loops.empty() || !std::ranges::all_of(filled, [&](ValueId array) { return locals.contains(array); })) {
        return std::nullopt;
    }
    // An extra unrolled iteration must find copies of the last one's elements, which an extra lane would not leave.
    const bool isInLanes = function[loops.front()].plan.vectorized;
    const auto fits = [&](OpId loop) {
        return function[loop].plan.vectorized == isInLanes && canLengthen(function, loop);
    };
    const std::optional<Axes> axes =
        std::ranges::all_of(loops, fits) ? findAxes(function, tile, loops, filled, length) : std::nullopt;
    return axes ? std::optional(Padding{loops, *axes, isInLanes}) : std::nullopt;
}

void pad(Function& function, RegionId tile, const Padding& padding, int64_t length) {
    rewriteOutermost(function, tile, [&](Builder& builder, OpId id) -> std::optional<Values> {
        if (std::ranges::count(padding.loops, id) == 0) {
            return std::nullopt;
        }
        if (padding.isInLanes) {
            padLanes(function, id, padding, length);
            return std::nullopt;
        }
        appendPadded(builder, function[id], padding, length);
        return Values{};
    });
}

} // namespace arrayc::schedule
