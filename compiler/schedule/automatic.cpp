// The automatic choice of marks, and the directives that stand for it.

#include "analysis/effects.h"
#include "schedule/flat_nest.h"
#include "schedule/marks.h"
#include "schedule/schedule.h"
#include "schedule/stages.h"

namespace arrayc::schedule {

using namespace ir;
using Kind = Directive::Kind;

namespace {

/// Threads in a guarded version do not keep them from a loop around it.
bool hasThreadsForAllSizes(const Op& op) {
    return op.plan.parallel && !isVersion(op.plan.stage());
}

class Chooser {
public:
    explicit Chooser(Function& function)
        : function(function), scatters(analysis::findScatters(function)), named(findNamedLoops(function)) {
        walk(function, Function::body, [&](OpId id) {
            const Op& op = function[id];
            if (analysis::touchesArray(function, op)) {
                ++accesses[op.operands[0]];
            }
        });
    }

    std::vector<Directive> run() {
        const std::vector<OpId> inLanes = chooseVectorLoops(function);
        chooseThreads(Function::body);
        for (const OpId loop : inLanes) {
            record(Kind::Vectorize, {loop});
        }
        chooseStreams(Function::body, false);
        return std::move(chosen);
    }

private:
    void record(Kind kind, const std::vector<OpId>& loops) {
        const auto hasOwnName = [&](OpId loop) { return named.contains(loop); };
        for (const OpId loop : std::ranges::all_of(loops, hasOwnName) ? loops : std::vector<OpId>{}) {
            const Label& label = function[loop].plan.labels.front();
            chosen.push_back(
                {.kind = kind, .stage = {label.stage}, .names = {{label.loop}}, .automatic = kind == Kind::Vectorize});
        }
    }

    /// The outermost independent loop, with those directly inside it.
    void chooseThreads(RegionId region) {
        for (const OpId id : function[region].ops) {
            const Op& op = function[id];
            if (op.order == Order::Independent && !op.plan.serial && !isSmallForCertain(function, id) &&
                !contains(function, id, hasThreadsForAllSizes)) {
                const FlatNest nest(function, id, scatters, [](const Op& inner) { return !inner.plan.serial; });
                for (const OpId level : nest.loops()) {
                    function[level].plan.parallel = true;
                }
                record(Kind::Parallel, nest.loops());
            } else if (!op.plan.parallel && !op.plan.vectorized) {
                std::ranges::for_each(op.regions, [&](RegionId nested) { chooseThreads(nested); });
            }
        }
    }

    /// Whatever is large enough to stream runs in parallel. An element that is written twice should stay in the cache.
    void chooseStreams(RegionId region, bool isThreaded) {
        for (const OpId id : function[region].ops) {
            const Op& op = function[id];
            const auto writesOnce = [&](OpId store) {
                const Op& access = function[store];
                return access.code == Opcode::Store && accesses.at(access.operands[0]) == 1 &&
                       function.definitionOf(access.operands[0])->role == Role::Output;
            };
            if (op.plan.vectorized && (isThreaded || op.plan.parallel) && op.results.empty() &&
                std::ranges::any_of(function[op.body()].ops, writesOnce) &&
                markStreams(function, op.plan.stage(), Streaming::IfLarge) && !isVersion(op.plan.stage())) {
                chosen.push_back({.kind = Kind::Stream, .stage = {op.plan.stage()}, .automatic = true});
            }
            for (const RegionId nested : op.regions) {
                chooseStreams(nested, isThreaded || op.plan.parallel);
            }
        }
    }

    Function& function;
    analysis::Scatters scatters;
    std::set<OpId> named;
    /// How many operations use each array.
    std::unordered_map<ValueId, int> accesses;
    std::vector<Directive> chosen;
};

} // namespace

std::vector<Directive> chooseMarks(Function& function) {
    return Chooser(function).run();
}

} // namespace arrayc::schedule
