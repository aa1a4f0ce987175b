#include "schedule/sweeps.h"

#include "analysis/dependence.h"
#include "analysis/reuse.h"
#include "schedule/nest.h"

namespace arrayc::schedule {

using namespace ir;
using analysis::Interval;
using analysis::Polynomial;

namespace {

/// A stencil of the sixteenth order has this radius.
constexpr int64_t largestOffset = 8;

class Matcher {
public:
    Matcher(Function& function, OpId id)
        : function(function), id(id), loop(function[id]), inside(definedInside(function, id)),
          effects(analysis::effectsOf(function, id)), symbolic(function, analysis::Arithmetic::Ideal) {}

    TimeLoop run() {
        if (loop.code != Opcode::Loop || !loop.results.empty() || effects.prints) {
            refuseBecause("it prints, may end early, or hands a scalar from one step to the next");
        }
        analysis::Facts facts(symbolic);
        walkWithFacts(function, Function::body, facts, [&](OpId op, const analysis::Facts& known) {
            facts = op == id ? known.inside(loop, loop.body()) : facts;
        });
        for (const OpId op : function[loop.body()].ops) {
            add(op, facts);
            facts.pass(function[op]);
        }
        if (found.sweeps.empty()) {
            refuseBecause("it changes no array");
        }
        for (const auto& [array, use] : uses) {
            if (use.onlyAccumulates || use.collides) {
                refuseBecause(fmt::format("its updates of {} must keep their order", quoted(function, array)));
            }
            const analysis::Wide reach = std::max(use.all.high - use.written.low, use.written.high - use.all.low);
            found.reach = std::max(found.reach, static_cast<int64_t>(std::max<analysis::Wide>(reach, 0)));
        }
        return found;
    }

private:
    /// The rows of an array that are used, counted from the place of each sweep.
    struct Use {
        Interval all = {largestOffset, -largestOffset};
        Interval written = all;
        bool onlyAccumulates = true;
        /// Whether different rows of one sweep may accumulate into the same element.
        bool collides = false;
    };

    [[noreturn]] void refuseBecause(std::string_view reason) const {
        refuse("the loop {} cannot be skewed, because {}", quoted(loop), reason);
    }

    [[nodiscard]] bool isChanging(const Op& op) const {
        return !op.operands.empty() &&
               (effects.writes.contains(op.operands[0]) || temporaries.contains(op.operands[0]));
    }

    [[nodiscard]] bool stays(ValueId value) const { return !inside.contains(value); }

    void add(OpId part, const analysis::Facts& facts) {
        const Op& op = function[part];
        if (op.code == Opcode::Allocate &&
            std::ranges::all_of(op.operands, [&](ValueId extent) { return stays(extent); })) {
            temporaries.insert(op.result());
            return;
        }
        if (isRepeatable(op, inside, effects) || op.code == Opcode::Check) {
            return;
        }
        ValueId anchor;
        contains(function, part, [&](const Op& any) {
            anchor = isChanging(any) && isAccess(any.code) && any.code != Opcode::Load && any.operands.size() > 2
                         ? any.operands[1]
                         : anchor;
            return static_cast<bool>(anchor);
        });
        if (!anchor || !op.results.empty()) {
            refuseBecause("a step does more than update the rows of arrays");
        }
        const Sweep sweep = found.sweeps[part] = placeOfSweep(part, anchor);
        accumulatedRows.clear();
        const auto visit = [&](OpId access, const analysis::Facts& known) {
            if (isChanging(function[access])) {
                addAccess(function[access], known, anchor, sweep);
            }
        };
        visit(part, facts);
        for (const RegionId region : op.regions) {
            walkWithFacts(function, region, facts.inside(op, region), visit);
        }
    }

    Sweep placeOfSweep(OpId part, ValueId anchor) {
        const Op& op = function[part];
        if (stays(anchor) && !contains(function, part, Opcode::If)) {
            return {anchor, false};
        }
        if (op.code == Opcode::Loop && op.order == Order::Independent && stays(op.operands[0]) &&
            symbolic.isMadeOfSizes(symbolic.of(op.operands[0]))) {
            const analysis::Wide first =
                (symbolic.of(anchor) - symbolic.of(function.indexOf(op))).constant().value_or(-1);
            if (first >= 0 && first <= largestOffset) {
                return {Builder(function, Function::body).index(static_cast<int64_t>(first)), true};
            }
        }
        refuseBecause("a part of a step is neither one row, nor independent rows in their order");
    }

    void addAccess(const Op& access, const analysis::Facts& facts, ValueId anchor, Sweep sweep) {
        const ValueId array = access.operands[0];
        const std::optional<Interval> offset =
            isAccess(access.code) && function.typeOf(array).rank > 0
                ? analysis::offsetBetween(symbolic, facts, access.operands[1], Polynomial(symbolic.of(anchor)),
                                          largestOffset)
                : std::nullopt;
        const bool writes = access.code != Opcode::Load;
        if (!offset || (writes && !sweep.isLoop && access.operands[1] != anchor)) {
            refuseBecause(fmt::format("a step may use rows of {} that are far apart", quoted(function, array)));
        }
        const auto widen = [&](Interval& rows) {
            rows = {std::min(rows.low, offset->low), std::max(rows.high, offset->high)};
        };
        Use& use = uses[array];
        widen(use.all);
        if (writes) {
            widen(use.written);
        }
        use.onlyAccumulates = use.onlyAccumulates && access.code == Opcode::Accumulate;
        if (access.code == Opcode::Accumulate) {
            const analysis::Wide row = accumulatedRows.try_emplace(array, offset->low).first->second;
            use.collides = use.collides || offset->low != row || offset->high != row;
        }
    }

    Function& function;
    OpId id;
    const Op& loop;
    ValueSet inside;
    analysis::Effects effects;
    analysis::Symbolic symbolic;
    ValueSet temporaries;
    std::map<ValueId, Use> uses;
    /// For each array, the first row into which the sweep at hand accumulates.
    std::map<ValueId, analysis::Wide> accumulatedRows;
    TimeLoop found;
};

} // namespace

TimeLoop matchTimeLoop(Function& function, OpId loop) {
    return Matcher(function, loop).run();
}

} // namespace arrayc::schedule
