#include "gpu/mapping.h"

#include "analysis/cost.h"
#include "analysis/variation.h"
#include "gpu/gpu.h"
#include "schedule/bounds.h"
#include "schedule/marks.h"

#include <bit>

namespace arrayc::gpu {

using namespace ir;
using schedule::Scatters;

namespace {

/// One thread reads this many elements from at most two cache lines, and a launch takes far longer.
constexpr int64_t longestShortLoop = 16;
/// Each thread of a team gets at least half this many iterations, which pays for the tree of a reduction.
constexpr int64_t iterationsOfMember = 4;
/// For a loop whose count comes from data, such as a sparse row.
constexpr int64_t assumedSharedCount = 32;

bool isLongIndependent(const Function& function, const Op& op) {
    return op.code == Opcode::Loop && op.order == Order::Independent && !op.plan.serial &&
           function.integerOf(op.operands[0]).value_or(INT64_MAX) > longestShortLoop;
}

bool isForHost(const Op& op) {
    return op.code == Opcode::Extern || op.code == Opcode::Print || op.code == Opcode::Trace || sorts(op.code);
}

/// Finds the loops that pass a test, as far as all threads of a block reach them alike.
class SharedFinder {
public:
    SharedFinder(const Nest& nest, const Scatters& scatters, llvm::function_ref<bool(const Op&)> isWanted)
        : nest(nest), function(nest.function), scatters(scatters), isWanted(isWanted) {
        search(nest.ops);
    }

    SharedLoops found;

private:
    bool search(const std::vector<OpId>& ops) {
        const size_t before = found.loops.size();
        for (const OpId id : ops) {
            const Op& op = function[id];
            if (op.code == Opcode::Loop && op.order == Order::Independent && isWanted(op) &&
                scattersExactly(function, id, scatters)) {
                found.loops.push_back(id);
            } else if (op.code == Opcode::If || op.code == Opcode::Loop) {
                descend(id);
            }
        }
        return found.loops.size() > before;
    }

    // A value from memory is 0 in a thread that has failed a check, so only arithmetic can steer all of them alike.
    void descend(OpId id) {
        const Op& op = function[id];
        Values known = nest.indices();
        known.insert(known.end(), steps.begin(), steps.end());
        if (!nest.isMadeOf(op.operands[0], known)) {
            return;
        }
        const bool differsAmongTeams = !nest.isMadeOf(op.operands[0], steps);
        const size_t depth = steps.size();
        if (op.code == Opcode::Loop) {
            steps.push_back(function.indexOf(op));
        }
        bool holdsAny = false;
        for (const RegionId region : op.regions) {
            holdsAny = search(function[region].ops) || holdsAny;
        }
        steps.resize(depth);
        if (holdsAny) {
            found.around.push_back(id);
            found.needsWholeBlock = found.needsWholeBlock || differsAmongTeams;
        }
    }

    const Nest& nest;
    const Function& function;
    const Scatters& scatters;
    llvm::function_ref<bool(const Op&)> isWanted;
    /// The indices of the loops that the search is inside.
    Values steps;
};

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
        std::vector<OpId> loops = SharedFinder(nest, scatters, isLong).found.loops;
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

bool scattersExactly(const Function& function, OpId loop, const Scatters& scatters) {
    return !scatters.contains(loop) || std::ranges::all_of(scatters.at(loop), [&](const schedule::Scatter& scatter) {
        return isExact(scatter.reducer, function.elementOf(scatter.array));
    });
}

bool goesAlongRows(const Nest& nest, OpId loop) {
    const Function& function = nest.function;
    const analysis::Variation along(function, loop);
    const analysis::Variation across(function, nest.levels.back());
    return contains(function, loop, [&](const Op& op) {
        if (!isAccess(op.code) || function.typeOf(op.operands[0]).rank == 0) {
            return false;
        }
        Values indices = function.indicesOf(op);
        // The parts of a complex number, or the coordinates of a point, are one element here.
        if (indices.size() > 1 && function.isConstant(indices.back())) {
            indices.pop_back();
        }
        const auto isNear = [](std::optional<int64_t> stride) { return stride && *stride >= -2 && *stride <= 2; };
        const bool rowsDiffer =
            !isNear(across.strideOf(indices.back())) ||
            std::any_of(indices.begin(), indices.end() - 1, [&](ValueId index) { return !across.isUniform(index); });
        return rowsDiffer && !along.isUniform(indices.back()) && isNear(along.strideOf(indices.back()));
    });
}

SharedLoops findSharedLoops(const Nest& nest, const Scatters& scatters) {
    return SharedFinder(nest, scatters, [](const Op& op) { return op.plan.onThreads; }).found;
}

Nest sharedNestAt(Function& function, OpId loop, const Scatters& scatters) {
    return {function, loop, scatters, [](const Op& inner) { return inner.plan.onThreads; }};
}

ValueId chooseTeamBits(Builder& builder, const Nest& nest, const SharedLoops& shared, const Scatters& scatters) {
    constexpr int64_t mostBits = std::countr_zero<uint64_t>(threadsInBlock);
    if (shared.loops.empty() || shared.needsWholeBlock) {
        return builder.index(shared.loops.empty() ? 0 : mostBits);
    }
    ValueId longest = builder.index(0);
    for (const OpId loop : shared.loops) {
        Values counts = sharedNestAt(nest.function, loop, scatters).counts();
        for (ValueId& count : counts) {
            const ValueId most = nest.mostOf(builder, count);
            count = most ? builder.max(most, builder.index(0)) : builder.index(assumedSharedCount);
        }
        longest = builder.max(longest, builder.product(counts));
    }
    ValueId bits = builder.index(0);
    for (int64_t fewer = 0; fewer < mostBits; ++fewer) {
        bits = builder.add(
            bits, builder.convert(builder.less(builder.index(iterationsOfMember << fewer), longest), Element::I64));
    }
    return bits;
}

int64_t countArrays(const Function& function, OpId loop) {
    int64_t count = 2 * std::ssize(function[loop].results);
    walk(function, loop, [&](OpId id) { count += function[id].code == Opcode::Allocate ? 1 : 0; });
    return count + std::ranges::count_if(freeValues(function, loop),
                                         [&](ValueId value) { return function.typeOf(value).isArray; });
}

std::string whyNoKernel(Function& function, OpId loop) {
    std::string reason;
    contains(function, loop, [&](const Op& op) {
        reason = op.code == Opcode::Extern ? "it calls an extern function"
                 : sorts(op.code)          ? "it sorts"
                 : isForHost(op)           ? "it prints"
                                           : "";
        return !reason.empty();
    });
    if (!reason.empty()) {
        return reason;
    }
    if (countArrays(function, loop) > mostArrays) {
        return "it uses more arrays than a kernel can be given";
    }
    // The bounds are appended to a region that nothing holds.
    Builder aside(function, function.addRegion());
    const auto isUnbounded = [&](const Op& op) {
        const auto lacksBound = [&](ValueId extent) { return !schedule::mostInAnyIteration(aside, loop, extent); };
        return op.code == Opcode::Detach || op.code == Opcode::View ||
               (op.code == Opcode::Allocate && std::ranges::any_of(op.operands, lacksBound));
    };
    return contains(function, loop, isUnbounded) ? "it makes an array whose size has no bound before the loop" : "";
}

std::vector<OpId> findNests(const Function& function) {
    std::vector<OpId> nests;
    addNests(function, Function::body, nests);
    return nests;
}

void mapNests(Function& function) {
    Mapper(function, schedule::findScatters(function)).visit(Function::body);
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
