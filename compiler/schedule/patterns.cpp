#include "schedule/patterns.h"

#include "analysis/cost.h"
#include "analysis/reuse.h"
#include "schedule/nest.h"

#include <bit>
#include <ranges>

namespace arrayc::schedule {

using namespace ir;
using analysis::Variation;

namespace {

/// With a longer body the arithmetic is the limit, whatever the order.
constexpr size_t longestBody = 16;
/// An update that costs more is better worked out in vectors.
constexpr double longestScatter = 8;
/// A walk down a column misses the cache at each step, which only a body longer than this would hide.
constexpr size_t longestColumnBody = 48;
/// A cache line of `f32`, and the operations that as many copies of a body may have.
constexpr size_t longestRun = 16;
constexpr size_t largestRunBody = 128;

/// The one operation of the body that is or holds a loop, if it is a counted loop with a name.
OpId onlyLoopIn(const Function& function, OpId outer) {
    std::vector<OpId> loops = function[function[outer].body()].ops;
    std::erase_if(loops,
                  [&](OpId id) { return !contains(function, id, [](const Op& op) { return isLoop(op.code); }); });
    return loops.size() == 1 && function[loops[0]].code == Opcode::Loop && !function[loops[0]].plan.labels.empty()
               ? loops[0]
               : OpId{};
}

bool stays(const Function& function, const Variation& variation, OpId load) {
    return variation.isUniform(function[load].result());
}

bool movesAlongRows(const Function& function, const Variation& variation, OpId load) {
    const ValueId array = function[load].operands[0];
    return function.stridesOf(array).empty() &&
           movingAxisOf(function, variation, load) == function.typeOf(array).rank - size_t{1};
}

/// Whether the value is a few steps of arithmetic away from an element of an array.
bool isLoaded(const Function& function, ValueId value, int steps) {
    constexpr int mostSteps = 4;
    const Op* op = function.definitionOf(value);
    const auto follows = [&](ValueId operand) { return isLoaded(function, operand, steps + 1); };
    return op != nullptr && (op->code == Opcode::Load ||
                             (isPure(op->code) && steps < mostSteps && std::ranges::any_of(op->operands, follows)));
}

} // namespace

std::optional<size_t> movingAxisOf(const Function& function, const Variation& variation, OpId load) {
    const Values indices = function.indicesOf(function[load]);
    const auto moves = [&](ValueId index) { return !variation.isUniform(index); };
    const auto found = std::ranges::find_if(indices, moves);
    return std::ranges::count_if(indices, moves) == 1 && variation.strideOf(*found) == 1
               ? std::optional<size_t>(found - indices.begin())
               : std::nullopt;
}

bool goesAlongOwnRow(const Function& function, const Variation& lanes, const Variation& inner, OpId access) {
    if (!isAccess(function[access].code) || !movesAlongRows(function, inner, access)) {
        return false;
    }
    const Values indices = function.indicesOf(function[access]);
    const auto isVarying = [&](ValueId index) { return lanes[index] == Variation::Kind::Varying; };
    const bool changesRow =
        !std::all_of(indices.begin(), indices.end() - 1, [&](ValueId index) { return lanes.isUniform(index); });
    return std::ranges::none_of(indices, isVarying) &&
           (changesRow || lanes.strideOf(indices.back()).value_or(INT64_MAX) > longestDenseRun);
}

int runLengthOf(const Function& function, const Variation& lanes, OpId inner) {
    const Op& loop = function[inner];
    const auto isPlain = [&](OpId id) { return function[id].regions.empty() && function[id].code != Opcode::Call; };
    if (loop.code != Opcode::Loop || lanes.diverges(loop) || !std::ranges::all_of(function[loop.body()].ops, isPlain)) {
        return 1;
    }
    const Variation along(function, inner);
    const bool hasRuns = std::ranges::any_of(function[loop.body()].ops,
                                             [&](OpId id) { return goesAlongOwnRow(function, lanes, along, id); });
    const auto count = static_cast<size_t>(constantBoundOf(function, loop.operands[0]).value_or(INT64_MAX));
    const size_t length = std::min({largestRunBody / sizeOf(function, inner), longestRun, count});
    return hasRuns && length > 1 ? static_cast<int>(std::bit_floor(length)) : 1;
}

std::optional<ReductionNest> matchReduction(const Function& function, OpId loop) {
    ReductionNest nest;
    for (OpId level = loop; level; level = onlyLoopIn(function, level)) {
        (function[level].results.empty() && nest.reducing.empty() ? nest.outer : nest.reducing).push_back(level);
    }
    const auto hasOneTotal = [&](OpId level) { return function[level].results.size() == 1; };
    const auto isIndependent = [&](OpId level) { return function[level].order == Order::Independent; };
    if (nest.outer.empty() || nest.reducing.empty() || !std::ranges::all_of(nest.outer, isIndependent) ||
        !std::ranges::all_of(nest.reducing, hasOneTotal)) {
        return std::nullopt;
    }
    const Variation variation(function, nest.outer.back());
    const std::vector<OpId>& body = function[function[nest.reducing.back()].body()].ops;
    for (const OpId id : body) {
        if (function[id].code == Opcode::Load && stays(function, variation, id)) {
            nest.staying.push_back(id);
        } else if (function[id].code == Opcode::Load && movingAxisOf(function, variation, id)) {
            nest.moving.push_back(id);
            nest.isTurned = nest.isTurned || !movesAlongRows(function, variation, id);
        } else if (!isPure(function[id].code) || function[id].code == Opcode::Call) {
            return std::nullopt;
        }
    }
    const bool canTurn = nest.moving.size() == 1;
    return nest.moving.empty() || body.size() > longestBody || (nest.isTurned && !canTurn) ? std::nullopt
                                                                                           : std::optional(nest);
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

bool walksDownColumns(const Function& function, const ReductionNest& nest, OpId rows) {
    const Variation across(function, rows);
    const Variation down(function, nest.reducing.back());
    return std::ranges::any_of(nest.staying, [&](OpId load) {
        return movesAlongRows(function, across, load) && !stays(function, down, load) &&
               !movesAlongRows(function, down, load);
    });
}

bool slidesUnderWeights(const Function& function, const ReductionNest& nest, OpId rows) {
    const OpId weights = nest.moving.front();
    const auto keepsWeights = [&](OpId loop) { return stays(function, Variation(function, loop), weights); };
    const Variation positions(function, rows);
    const auto slides = [&](OpId window) {
        const Variation within(function, window);
        const auto movesWithBoth = [&](ValueId index) {
            return !positions.isUniform(index) && !within.isUniform(index);
        };
        return std::ranges::any_of(nest.staying, [&](OpId load) {
            return std::ranges::any_of(function.indicesOf(function[load]), movesWithBoth);
        });
    };
    std::vector<OpId> loops = nest.outer;
    loops.insert(loops.end(), nest.reducing.begin(), nest.reducing.end());
    return nest.moving.size() == 1 && std::all_of(nest.outer.begin(), nest.outer.end() - 1, keepsWeights) &&
           std::ranges::any_of(nest.reducing, slides) && isWorthPacking(function, weights, loops, nest.outer.back());
}

std::vector<OpId> findColumnReductions(const Function& function, OpId columns) {
    if (function[columns].order != Order::Independent) {
        return {};
    }
    const Variation across(function, columns);
    const auto goesDown = [&](OpId id) {
        const Op& rows = function[id];
        if (rows.code != Opcode::Loop || rows.order != Order::Independent || rows.results.empty() ||
            rows.plan.labels.empty() || function.isConstant(rows.operands[0]) || across.diverges(rows) ||
            sizeOf(function, id) > longestColumnBody) {
            return false;
        }
        const Variation down(function, id);
        const auto isInNewRow = [&](OpId op) {
            return function[op].code == Opcode::Load && movesAlongRows(function, across, op) &&
                   down.isUniform(function[op].operands.back()) && !stays(function, down, op);
        };
        const auto isPlain = [&](OpId op) {
            return function[op].regions.empty() && (!isAccess(function[op].code) || stays(function, across, op) ||
                                                    movesAlongRows(function, across, op));
        };
        const std::vector<OpId>& body = function[rows.body()].ops;
        return std::ranges::any_of(body, isInNewRow) &&
               std::ranges::all_of(body, [&](OpId op) { return !analysis::changesArray(function[op]) && isPlain(op); });
    };
    std::vector<OpId> loops;
    std::ranges::copy_if(function[function[columns].body()].ops, std::back_inserter(loops), goesDown);
    return loops;
}

std::optional<Comparison> matchComparison(const Function& function, OpId loop) {
    if (function[loop].order != Order::Independent || !analysis::rereadsMatrix(function, loop)) {
        return std::nullopt;
    }
    const Variation rows(function, loop);
    for (const OpId others : function[function[loop].body()].ops) {
        const OpId along = function[others].code == Opcode::Loop ? onlyLoopIn(function, others) : OpId{};
        if (!along || function[along].results.empty() || function[others].plan.labels.empty() ||
            rows.diverges(function[others]) || rows.diverges(function[along])) {
            continue;
        }
        std::vector<OpId> loads;
        walk(function, along, [&](OpId id) {
            if (function[id].code == Opcode::Load && !stays(function, rows, id)) {
                loads.push_back(id);
            }
        });
        if (loads.size() == 1 && movingAxisOf(function, rows, loads[0]) &&
            stays(function, Variation(function, others), loads[0]) &&
            movesAlongRows(function, Variation(function, along), loads[0]) &&
            !function.definitionOf(function[loads[0]].operands[0])->text.empty()) {
            return Comparison{others, loads[0]};
        }
    }
    return std::nullopt;
}

std::vector<OpId> matchEnsemble(const Function& function, OpId steps) {
    if (function[steps].order != Order::Sequential || !function[steps].results.empty()) {
        return {};
    }
    const ValueSet inside = definedInside(function, steps);
    const analysis::Effects effects = analysis::effectsOf(function, steps);
    const auto isHarmless = [&](OpId op) {
        return isRepeatable(function[op], inside, effects) || function[op].code == Opcode::Check;
    };
    std::vector<OpId> loops;
    Values indices;
    for (OpId outer = steps; const OpId inner = onlyLoopIn(function, outer); outer = loops.back()) {
        const std::vector<OpId>& ops = function[function[outer].body()].ops;
        if (function[inner].order != Order::Independent || !function[inner].results.empty() || inner != ops.back() ||
            inside.contains(function[inner].operands[0]) || !std::all_of(ops.begin(), ops.end() - 1, isHarmless)) {
            return {};
        }
        loops.push_back(inner);
        indices.push_back(function.indexOf(function[inner]));
    }
    const auto strays = [&](const Op& op) {
        if (op.operands.empty() || !effects.writes.contains(op.operands[0])) {
            return false;
        }
        const Values own = isAccess(op.code) ? function.indicesOf(op) : Values{};
        return own.size() < indices.size() || !std::ranges::equal(std::span(own).last(indices.size()), indices);
    };
    return effects.prints || contains(function, steps, strays) ? std::vector<OpId>{} : loops;
}

std::optional<Transposition> matchTransposition(const Function& function, OpId loop) {
    const auto isMap = [&](OpId id) {
        return id && function[id].order == Order::Independent && function[id].results.empty() &&
               !function[id].plan.labels.empty();
    };
    const OpId inner = isMap(loop) ? onlyLoopIn(function, loop) : OpId{};
    if (!isMap(inner) || holdsLoop(function, inner)) {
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
    if (op.code != Opcode::Loop || op.plan.labels.empty() || analysis::costOf(function, op.body()) > longestScatter ||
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

bool isShortGather(const Function& function, OpId loop) {
    const Op& op = function[loop];
    if (op.results.empty() || sizeOf(function, loop) > longestBody ||
        analysis::costOf(function, op.body()) > longestBody || !isLoaded(function, op.operands[0], 0)) {
        return false;
    }
    const Variation variation(function, loop);
    const auto isChosenByData = [&](ValueId index) { return variation[index] == Variation::Kind::Varying; };
    return std::ranges::any_of(function[op.body()].ops, [&](OpId id) {
        return function[id].code == Opcode::Load &&
               std::ranges::any_of(function.indicesOf(function[id]), isChosenByData);
    });
}

bool isWorthPacking(const Function& function, OpId load, const std::vector<OpId>& loops, OpId lanes) {
    const ValueId array = function[load].operands[0];
    const auto isOtherUse = [&](const Op& op) {
        return &op != &function[load] && !op.operands.empty() && op.operands[0] == array &&
               !(lanes && op.code == Opcode::Load && Variation(function, lanes).isUniform(op.result()));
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
