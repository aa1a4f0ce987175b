#include "gpu/shared_loops.h"

#include "analysis/variation.h"
#include "gpu/gpu.h"

#include <bit>

namespace arrayc::gpu {

using namespace ir;
using analysis::Scatters;

namespace {

/// Each thread of a team gets at least half this many iterations, which pays for the tree of a reduction.
constexpr int64_t iterationsOfMember = 4;
/// For a loop whose count comes from data, such as a sparse row.
constexpr int64_t assumedSharedCount = 32;

/// Whether the updates that may collide in the loop give the same result in any order.
bool scattersExactly(const Function& function, OpId loop, const Scatters& scatters) {
    return std::ranges::all_of(scattersOf(scatters, loop), [&](const analysis::Scatter& scatter) {
        return isExact(scatter.reducer, function.elementOf(scatter.array));
    });
}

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

} // namespace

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

SharedLoops findSharedLoops(const Nest& nest, const Scatters& scatters, llvm::function_ref<bool(const Op&)> isWanted) {
    return SharedFinder(nest, scatters, isWanted).found;
}

SharedLoops findSharedLoops(const Nest& nest, const Scatters& scatters) {
    return findSharedLoops(nest, scatters, [](const Op& op) { return op.plan.onThreads; });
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

} // namespace arrayc::gpu
