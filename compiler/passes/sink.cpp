// Totals that a program keeps in an array, as in `c[i, j] += a[i, k] * b[k, j]`. Whatever the order of its loops, the
// one over `k` ends up innermost, where `keepElements` lets it carry the total. Each element gets its updates in the
// order of the source.

#include "analysis/reuse.h"
#include "analysis/variation.h"
#include "ir/loops.h"
#include "passes/passes.h"

namespace arrayc::passes {

using namespace ir;
using analysis::Variation;

namespace {

/// Loops directly inside one another, with nothing else in them but one `Accumulate` and what leads up to it.
struct UpdateNest {
    std::vector<OpId> loops;
    std::vector<OpId> steps;
};

std::optional<UpdateNest> matchUpdateNest(const Function& function, OpId outermost) {
    UpdateNest nest;
    OpId last = outermost;
    while (function[last].code == Opcode::Loop && function[last].results.empty() &&
           !function[function[last].body()].ops.empty()) {
        const std::vector<OpId>& ops = function[function[nest.loops.emplace_back(last)].body()].ops;
        nest.steps.insert(nest.steps.end(), ops.begin(), ops.end() - 1);
        last = ops.back();
    }
    if (nest.loops.size() < 2 || function[last].code != Opcode::Accumulate) {
        return std::nullopt;
    }
    const auto canMove = [&](OpId id) {
        const Op& op = function[id];
        return isPure(op.code) || (op.code == Opcode::Load && op.operands[0] != function[last].operands[0]) ||
               (op.code == Opcode::Check && op.status != Status::Assert);
    };
    if (!std::ranges::all_of(nest.steps, canMove)) {
        return std::nullopt;
    }
    nest.steps.push_back(last);
    return nest;
}

/// How many loops the outermost one can pass: it stays on one element, and each of them has an axis and a count of its
/// own. What follows are other loops that stay on the element.
size_t levelsToSink(const Function& function, const UpdateNest& nest) {
    const Values indices = function.indicesOf(function[nest.steps.back()]);
    const ValueSet inside = definedInside(function, nest.loops.front());
    const auto staysOnElement = [&](OpId loop) {
        const Variation variation(function, loop);
        return std::ranges::all_of(indices, [&](ValueId index) { return variation.isUniform(index); });
    };
    const auto hasOwnAxis = [&](OpId loop) {
        const ValueId own = function.indexOf(function[loop]);
        const auto isOwn = [&](ValueId index) {
            const ValueId shift = shiftFrom(function, index, own);
            return index == own || (shift && !inside.contains(shift));
        };
        return !inside.contains(function[loop].operands[0]) && std::ranges::any_of(indices, isOwn);
    };
    const auto rest = std::find_if_not(nest.loops.begin() + 1, nest.loops.end(), hasOwnAxis);
    return staysOnElement(nest.loops.front()) && std::all_of(rest, nest.loops.end(), staysOnElement)
               ? rest - nest.loops.begin() - 1
               : 0;
}

/// Each iteration of the outermost loop may read another row of a matrix. Those are best read in their order, unless
/// the nest is a product, which is then tiled.
bool paysToSink(const Function& function, const UpdateNest& nest, size_t levels, OpId around) {
    const Variation outer(function, nest.loops.front());
    const Variation columns(function, nest.loops[levels]);
    const auto readsNewRow = [&](OpId id) {
        const Op& op = function[id];
        const auto movesWithBoth = [&](ValueId value) { return !outer.isUniform(value) && !columns.isUniform(value); };
        return op.code == Opcode::Load && movesWithBoth(op.result()) && !columns.isUniform(op.operands.back()) &&
               !movesWithBoth(op.operands.back());
    };
    const auto isSameInEachRow = [&](OpId load) {
        return std::ranges::any_of(std::span(nest.loops).subspan(1, levels - 1), [&](OpId rows) {
            return Variation(function, rows).isUniform(function[load].result());
        });
    };
    return (around && analysis::rereadsMatrix(function, around)) ||
           std::ranges::all_of(nest.steps, [&](OpId id) { return !readsNewRow(id) || isSameInEachRow(id); });
}

/// Gives the loop that is now outermost. Invariant code must be hoisted again.
OpId sink(Function& function, UpdateNest nest, size_t levels) {
    const std::span moved = std::span(nest.loops).first(levels + 1);
    std::vector<OpId> steps;
    for (const OpId loop : moved) {
        const std::vector<OpId>& ops = function[function[loop].body()].ops;
        steps.insert(steps.end(), ops.begin(), ops.end() - (loop == moved.back() ? 0 : 1));
    }
    // The nest is now one of the outermost loop's stage, whose directives must be able to name all of it.
    const std::string stage = function[moved.front()].plan.stage();
    for (const OpId loop : moved) {
        if (std::vector<Label>& labels = function[loop].plan.labels;
            !labels.empty() && !stage.empty() && labels.front().stage != stage) {
            labels.insert(labels.begin(), {stage, labels.front().loop});
        }
    }
    std::ranges::rotate(moved, moved.begin() + 1);
    for (size_t level = 0; level < levels; ++level) {
        function[function[moved[level]].body()].ops = {moved[level + 1]};
    }
    function[function[moved.back()].body()].ops = steps;
    return moved.front();
}

// Inner loops go first, so that those of one total keep their order.
bool sinkIn(Function& function, RegionId region, OpId around) {
    bool changed = false;
    for (OpId& id : function[region].ops) {
        for (const RegionId nested : function[id].regions) {
            changed = sinkIn(function, nested, function[id].order == Order::Independent ? id : around) || changed;
        }
        const std::optional<UpdateNest> nest = matchUpdateNest(function, id);
        const size_t levels = nest && !isHeld(function, id) ? levelsToSink(function, *nest) : 0;
        if (nest && levels > 0 && paysToSink(function, *nest, levels, around)) {
            id = sink(function, *nest, levels);
            changed = true;
        }
    }
    return changed;
}

} // namespace

bool sinkUpdateLoops(Function& function) {
    return sinkIn(function, Function::body, {});
}

} // namespace arrayc::passes
