// Where a nest goes through whole rows of all its arrays, the rows follow each other in memory. One loop over all of
// them has full vectors, however short they are.

#include "analysis/variation.h"
#include "schedule/flat_nest.h"
#include "schedule/nest.h"
#include "schedule/schedule.h"

#include <ranges>

namespace arrayc::schedule {

using namespace ir;

namespace {

/// Loops directly inside one another, outermost first.
class Rows {
public:
    Rows(const Function& function, std::span<const OpId> loops)
        : function(function), loops(loops), down(function, loops.front()) {}

    [[nodiscard]] bool canJoin() const {
        const auto isMisused = [&](const Op& op) {
            if (isLoop(op.code)) {
                return !isLevel(op);
            }
            const auto yieldsPosition = [&](RegionId arm) { return anyIsPosition(function[arm].yields); };
            return std::ranges::any_of(op.regions, yieldsPosition) ||
                   (anyIsPosition(op.operands) && !isShift(op) && !takesWholeRows(op));
        };
        return !contains(function, loops.front(), isMisused);
    }

private:
    [[nodiscard]] bool isInnerIndex(ValueId value) const {
        return std::ranges::any_of(loops.subspan(1),
                                   [&](OpId loop) { return function.indexOf(function[loop]) == value; });
    }

    [[nodiscard]] bool anyIsPosition(std::span<const ValueId> values) const {
        return std::ranges::any_of(values, [&](ValueId value) {
            return down[value] == analysis::Variation::Kind::Linear || isInnerIndex(value);
        });
    }

    /// Whether it is one of the loops, and hands its totals on unchanged.
    [[nodiscard]] bool isLevel(const Op& loop) const {
        const Op& outermost = function[loops.front()];
        return std::ranges::any_of(loops, [&](OpId level) { return &function[level] == &loop; }) &&
               !anyIsPosition(function[loop.body()].yields) && initialValuesOf(loop) == initialValuesOf(outermost);
    }

    /// Whether it moves the outermost index by some rows.
    [[nodiscard]] bool isShift(const Op& op) const {
        return (op.code == Opcode::Add || op.code == Opcode::Subtract) && down.strideOf(op.result()) == 1 &&
               std::ranges::none_of(op.operands, [&](ValueId operand) { return isInnerIndex(operand); });
    }

    [[nodiscard]] bool takesWholeRows(const Op& op) const {
        if (!isAccess(op.code) || !function.stridesOf(op.operands[0]).empty() ||
            function.typeOf(op.operands[0]).rank < loops.size() ||
            (op.code != Opcode::Load && anyIsPosition(std::span(op.operands).last(1)))) {
            return false;
        }
        const Values indices = function.indicesOf(op);
        const Values shape = function.shapeOf(op.operands[0]);
        const size_t first = indices.size() - loops.size();
        for (size_t level = 1; level < loops.size(); ++level) {
            const Op& loop = function[loops[level]];
            if (indices[first + level] != function.indexOf(loop) || shape[first + level] != loop.operands[0]) {
                return false;
            }
        }
        return down.strideOf(indices[first]) == 1 && !anyIsPosition(std::span(indices).first(first));
    }

    const Function& function;
    std::span<const OpId> loops;
    analysis::Variation down;
};

/// The last index of each access then runs past its extent, and the others stay as they were in the first row.
Values join(Builder& builder, std::span<const OpId> loops) {
    const Function& function = builder.function;
    const Op& innermost = function[loops.back()];
    Values counts;
    for (const OpId loop : loops) {
        counts.push_back(function[loop].operands[0]);
    }
    Values results =
        builder.loop(builder.product(counts), Order::Independent, accumulatorsOf(innermost),
                     [&](ValueId index, const Values& totals) {
                         Mapping mapping;
                         for (const OpId loop : loops.first(loops.size() - 1)) {
                             const std::vector<OpId>& ops = function[function[loop].body()].ops;
                             mapping.set(function.indexOf(function[loop]), builder.index(0));
                             std::for_each(ops.begin(), ops.end() - 1, [&](OpId op) { clone(builder, op, mapping); });
                         }
                         return cloneIteration(builder, innermost, index, totals, mapping);
                     });
    builder.last().plan = innermost.plan;
    for (const OpId loop : loops.first(loops.size() - 1) | std::views::reverse) {
        std::ranges::copy(function[loop].plan.labels, std::back_inserter(builder.last().plan.labels));
    }
    builder.last().span = innermost.span;
    return results;
}

} // namespace

void joinRows(Function& function) {
    const analysis::Scatters scatters = analysis::findScatters(function);
    std::unordered_map<OpId, std::vector<OpId>> nests;
    walk(function, Function::body, [&](OpId id) {
        if (!function[id].plan.parallel || function[id].plan.unroll > 1 || function.traces) {
            return;
        }
        const auto isPlain = [](const Op& inner) { return inner.plan.parallel && inner.plan.unroll == 1; };
        const std::vector<OpId> loops = FlatNest(function, id, scatters, isPlain).loops();
        const Plan& plan = function[loops.back()].plan;
        const auto onlyComputes = [&](OpId loop) {
            const std::vector<OpId>& ops = function[function[loop].body()].ops;
            return std::all_of(ops.begin(), ops.end() - 1, [&](OpId op) { return isPure(function[op].code); });
        };
        // Once an index runs past its extent, no later pass can see that two rows update the same element.
        const bool collides = std::ranges::any_of(loops, [&](OpId loop) { return scatters.contains(loop); });
        if (loops.size() > 1 && plan.vectorized && plan.lanes == 0 && !collides &&
            std::all_of(loops.begin(), loops.end() - 1, onlyComputes) && Rows(function, loops).canJoin()) {
            nests.emplace(id, loops);
        }
    });
    rewriteOutermost(function, Function::body, [&](Builder& builder, OpId id) -> std::optional<Values> {
        return nests.contains(id) ? std::optional(join(builder, nests.at(id))) : std::nullopt;
    });
}

} // namespace arrayc::schedule
