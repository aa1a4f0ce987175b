#include "gpu/mapping.h"

#include "analysis/cost.h"
#include "gpu/gpu.h"
#include "gpu/limits.h"
#include "gpu/shared_loops.h"
#include "schedule/marks.h"

namespace arrayc::gpu {

using namespace ir;
using analysis::Scatters;

namespace {

/// One thread reads this many elements from at most two cache lines, and a launch takes far longer.
constexpr int64_t longestShortLoop = 16;
bool isLongIndependent(const Function& function, const Op& op) {
    return op.code == Opcode::Loop && op.order == Order::Independent && !op.plan.serial &&
           function.integerOf(op.operands[0]).value_or(INT64_MAX) > longestShortLoop;
}

void addNests(const Function& function, RegionId region, std::vector<OpId>& nests) {
    for (const OpId id : function[region].ops) {
        const Op& op = function[id];
        if (op.plan.onBlocks) {
            nests.push_back(id);
        } else if (op.code != Opcode::Launch) {
            std::ranges::for_each(op.regions, [&](RegionId nested) { addNests(function, nested, nests); });
        }
    }
}

class Mapper {
public:
    Mapper(Function& function, const Scatters& scatters) : function(function), scatters(scatters) {}

    void visit(RegionId region) {
        for (const OpId id : function[region].ops) {
            Op& op = function[id];
            const bool isIndependent = op.code == Opcode::Loop && op.order == Order::Independent && !op.plan.serial;
            if (isIndependent && whyNoKernel(function, id).empty() && mapNest(id)) {
                continue;
            }
            op.plan.onBlocks = op.plan.onThreads = false;
            if (isLoop(op.code) && (isIndependent ? contains(function, id, isForHost) : !holdsParallelWork(id))) {
                clearMarks(id);
            } else {
                std::ranges::for_each(op.regions, [&](RegionId nested) { visit(nested); });
            }
        }
    }

    /// Gives false if the schedule wants blocks for an inner loop that cannot join this one.
    bool mapNest(OpId id) {
        const int64_t given = countOnBlocks(id);
        const auto joins = [&](const Op& inner) {
            const bool leadsToBlocks =
                inner.plan.onBlocks ||
                std::ranges::any_of(function[inner.body()].ops, [&](OpId op) { return countOnBlocks(op) > 0; });
            return !inner.plan.serial && (given > 0 ? leadsToBlocks : !inner.plan.onThreads);
        };
        const Nest nest(function, id, scatters, joins);
        if (std::ranges::count_if(nest.levels, [&](OpId level) { return function[level].plan.onBlocks; }) < given) {
            return false;
        }
        std::vector<OpId> shared = findSharedLoops(nest, scatters).loops;
        if (shared.empty() && !nest.innermost().plan.onThreads) {
            shared = chooseSharedLoops(nest);
        }
        std::vector<OpId> onThreads;
        for (const OpId loop : shared) {
            std::ranges::copy(sharedNestAt(function, loop, scatters).levels, std::back_inserter(onThreads));
        }
        clearMarks(id);
        for (const OpId level : nest.levels) {
            function[level].plan.onBlocks = true;
        }
        for (const OpId loop : shared.empty() ? nest.levels : onThreads) {
            function[loop].plan.onThreads = true;
        }
        return true;
    }

private:
    [[nodiscard]] bool holdsParallelWork(OpId id) const {
        return contains(function, id, [&](const Op& op) {
            return isLongIndependent(function, op) || op.plan.onBlocks || op.plan.onThreads;
        });
    }

    void clearMarks(OpId id) {
        walk(function, id, [&](OpId inner) { function[inner].plan.onBlocks = function[inner].plan.onThreads = false; });
    }

    [[nodiscard]] int64_t countOnBlocks(OpId id) const {
        int64_t count = 0;
        walk(function, id, [&](OpId inner) { count += function[inner].plan.onBlocks ? 1 : 0; });
        return count;
    }

    /// Teams pay if the costliest inner loop goes along rows.
    std::vector<OpId> chooseSharedLoops(const Nest& nest) {
        const auto isLong = [&](const Op& op) { return isLongIndependent(function, op); };
        std::vector<OpId> loops = findSharedLoops(nest, scatters, isLong).loops;
        std::vector<Nest> nests;
        for (const OpId loop : loops) {
            nests.emplace_back(function, loop, scatters, [](const Op& inner) { return !inner.plan.serial; });
        }
        const auto costliest = std::ranges::max_element(
            nests, {}, [&](const Nest& inner) { return analysis::costOf(function, inner.levels.front()); });
        if (nests.empty() || !goesAlongRows(nest, costliest->levels.back())) {
            return {};
        }
        for (const Nest& inner : nests) {
            for (const OpId level : inner.levels) {
                function[level].plan.onThreads = true;
            }
        }
        return loops;
    }

    Function& function;
    const Scatters& scatters;
};

} // namespace

std::vector<OpId> findNests(const Function& function) {
    std::vector<OpId> nests;
    addNests(function, Function::body, nests);
    return nests;
}

void mapNests(Function& function) {
    Mapper(function, analysis::findScatters(function)).visit(Function::body);
}

void mapNest(Function& function, OpId outermost) {
    Mapper(function, {}).mapNest(outermost);
}

std::vector<Directive> chooseMapping(Function& function) {
    const std::set<OpId> named = schedule::findNamedLoops(function);
    std::map<OpId, Plan> given;
    walk(function, Function::body, [&](OpId id) {
        Op& op = function[id];
        op.plan.parallel = op.plan.vectorized = false;
        op.streaming = Streaming::Never;
        given[id] = op.plan;
    });
    mapNests(function);
    std::vector<Directive> chosen;
    walk(function, Function::body, [&](OpId id) {
        const Plan& plan = function[id].plan;
        if (!named.contains(id)) {
            return;
        }
        const auto record = [&](Directive::Kind kind) {
            chosen.push_back({.kind = kind, .stage = {plan.stage()}, .names = {{plan.labels.front().loop}}});
        };
        if (plan.onBlocks && !given.at(id).onBlocks) {
            record(Directive::Kind::GpuBlocks);
        }
        if (plan.onThreads && !given.at(id).onThreads) {
            record(Directive::Kind::GpuThreads);
        }
    });
    return chosen;
}

} // namespace arrayc::gpu
