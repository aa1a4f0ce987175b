#include "schedule/patterns.h"

#include "analysis/variation.h"
#include "ir/walk.h"

#include <ranges>

namespace arrayc::schedule {

using namespace ir;
using analysis::Variation;

namespace {

/// With a longer body the arithmetic is the limit, whatever the order.
constexpr size_t longestBody = 16;
constexpr size_t longestScatter = 8;

/// The one operation of the body that is or holds a loop, if it is an independent loop with a name.
OpId onlyLoopIn(const Function& function, OpId outer) {
    std::vector<OpId> loops = function[function[outer].body()].ops;
    std::erase_if(loops,
                  [&](OpId id) { return !contains(function, id, [](const Op& op) { return isLoop(op.code); }); });
    return loops.size() == 1 && function[loops[0]].order == Order::Independent &&
                   !function[loops[0]].plan.labels.empty()
               ? loops[0]
               : OpId{};
}

bool stays(const Function& function, const Variation& variation, OpId load) {
    return variation.isUniform(function[load].result());
}

bool movesAlongRows(const Function& function, const Variation& variation, OpId load) {
    const Values indices = function.indicesOf(function[load]);
    return !indices.empty() && function.stridesOf(function[load].operands[0]).empty() &&
           variation.strideOf(indices.back()) == 1 &&
           std::all_of(indices.begin(), indices.end() - 1, [&](ValueId index) { return variation.isUniform(index); });
}

} // namespace

std::optional<ReductionNest> matchReduction(const Function& function, OpId loop) {
    ReductionNest nest;
    for (OpId level = loop; level && function[level].order == Order::Independent; level = onlyLoopIn(function, level)) {
        (function[level].results.empty() && nest.reducing.empty() ? nest.outer : nest.reducing).push_back(level);
    }
    const auto hasOneTotal = [&](OpId level) { return function[level].results.size() == 1; };
    if (nest.outer.empty() || nest.reducing.empty() || function[loop].plan.labels.empty() ||
        !std::ranges::all_of(nest.reducing, hasOneTotal)) {
        return std::nullopt;
    }
    const Variation variation(function, nest.outer.back());
    const std::vector<OpId>& body = function[function[nest.reducing.back()].body()].ops;
    for (const OpId id : body) {
        if (function[id].code == Opcode::Load && stays(function, variation, id)) {
            nest.staying.push_back(id);
        } else if (function[id].code == Opcode::Load && movesAlongRows(function, variation, id)) {
            nest.moving.push_back(id);
        } else if (!isPure(function[id].code) || function[id].code == Opcode::Call) {
            return std::nullopt;
        }
    }
    return nest.moving.empty() || body.size() > longestBody ? std::nullopt : std::optional(nest);
}

OpId findRowLoop(const Function& function, const ReductionNest& nest) {
    for (const OpId loop : nest.outer | std::views::reverse | std::views::drop(1)) {
        const Variation variation(function, loop);
        const auto isSame = [&](OpId load) { return stays(function, variation, load); };
        if (std::ranges::all_of(nest.moving, isSame) && !std::ranges::all_of(nest.staying, isSame)) {
            return loop;
        }
    }
    return {};
}

std::optional<Transposition> matchTransposition(const Function& function, OpId loop) {
    const auto isMap = [&](OpId id) {
        return id && function[id].order == Order::Independent && function[id].results.empty() &&
               !function[id].plan.labels.empty();
    };
    const OpId inner = isMap(loop) ? onlyLoopIn(function, loop) : OpId{};
    if (!isMap(inner) ||
        contains(function, inner, [&](const Op& op) { return isLoop(op.code) && &op != &function[inner]; })) {
        return std::nullopt;
    }
    const Variation down(function, loop);
    const Variation across(function, inner);
    const std::vector<OpId>& body = function[function[inner].body()].ops;
    const auto storesAcross = [&](OpId id) {
        return function[id].code == Opcode::Store && movesAlongRows(function, across, id);
    };
    const auto load = std::ranges::find_if(body, [&](OpId id) {
        return function[id].code == Opcode::Load && movesAlongRows(function, down, id) &&
               !stays(function, across, id) && !movesAlongRows(function, across, id);
    });
    return load != body.end() && std::ranges::any_of(body, storesAcross)
               ? std::optional(Transposition{loop, inner, *load})
               : std::nullopt;
}

bool isShortScatter(const Function& function, OpId loop) {
    const Op& op = function[loop];
    if (op.code != Opcode::Loop || op.plan.labels.empty() || sizeOf(function, loop) > longestScatter ||
        function.isConstant(op.operands[0])) {
        return false;
    }
    const Variation variation(function, loop);
    const auto isChosenByData = [&](ValueId index) { return variation[index] == Variation::Kind::Varying; };
    return std::ranges::any_of(function[op.body()].ops, [&](OpId id) {
        return function[id].code == Opcode::Accumulate &&
               std::ranges::any_of(function.indicesOf(function[id]), isChosenByData);
    });
}

bool isWorthPacking(const Function& function, OpId load, const std::vector<OpId>& loops) {
    const ValueId array = function[load].operands[0];
    const auto isOtherUse = [&](const Op& op) {
        return &op != &function[load] && !op.operands.empty() && op.operands[0] == array;
    };
    const auto takesSingleSteps = [&](OpId loop) {
        const Variation variation(function, loop);
        return std::ranges::all_of(function.indicesOf(function[load]), [&](ValueId index) {
            const int64_t stride = variation.strideOf(index).value_or(INT64_MAX);
            return stride >= -1 && stride <= 1;
        });
    };
    return !function.definitionOf(array)->text.empty() && !contains(function, loops.front(), isOtherUse) &&
           std::ranges::all_of(loops, takesSingleSteps);
}

} // namespace arrayc::schedule
