#include "analysis/effects.h"
#include "analysis/reuse.h"
#include "analysis/variation.h"
#include "ir/loops.h"
#include "passes/boxes.h"
#include "passes/passes.h"

namespace arrayc::passes {

using namespace ir;

namespace {

/// A loop of up to this many iterations would not fill two vectors. Unrolled, it leaves the lanes to the loop around.
constexpr int64_t mostIterations = 9;
/// With loops inside, each copy is a nest to compile.
constexpr int64_t mostIterationsOfNest = 4;
constexpr int64_t largestResult = 400;

bool hasTotals(const Op& op) {
    return isLoop(op.code) && !op.results.empty();
}

/// Whether each iteration goes through the same matrix again, as the directions of a lattice go through its density.
/// The copies can then be fused, and read it once.
bool sharesPlanes(const Function& function, OpId id) {
    const analysis::Variation variation(function, id);
    const auto readsSharedPlane = [&](const Op& op) {
        return op.code == Opcode::Load && function.typeOf(op.operands[0]).rank >= 2 &&
               variation.isUniform(op.result()) && !function.constantSizeOf(function.shapeOf(op.operands[0]));
    };
    return function[id].order == Order::Independent && !contains(function, id, hasTotals) &&
           contains(function, id, readsSharedPlane);
}

/// Whether each iteration reduces the rows of matrices of its own, as the heads of an attention do. Copies would share
/// nothing, and would fuse into a nest that cannot be tiled.
bool isBatch(const Function& function, OpId id) {
    bool reducesRows = false;
    walk(function, function[id].body(), [&](OpId rows) {
        reducesRows = reducesRows || (function[rows].code == Opcode::Loop && function[rows].results.empty() &&
                                      contains(function, rows, hasTotals));
    });
    if (!reducesRows) {
        return false;
    }
    const analysis::Variation variation(function, id);
    const auto sharesCacheLines = [&](const Op& op) {
        const auto isUniform = [&](ValueId operand) { return variation.isUniform(operand); };
        return op.code == Opcode::Load && op.operands.size() > 2 &&
               std::all_of(op.operands.begin(), op.operands.end() - 1, isUniform) &&
               (isUniform(op.operands.back()) || variation.strideOf(op.operands.back()) == 1);
    };
    return !contains(function, id, sharesCacheLines);
}

bool isWorthUnrolling(const Function& function, OpId id, int64_t count) {
    int64_t size = 0;
    bool isNest = false;
    walk(function, function[id].body(), [&](OpId nested) {
        ++size;
        isNest = isNest || isLoop(function[nested].code);
        // A call becomes dozens of operations.
        size += function[nested].code == Opcode::Call ? infoOf(Opcode::Call).cost : 0;
    });
    // Kept as loops, the levels of one reduction can be tiled as a whole.
    const Region& body = function[function[id].body()];
    if (isNest && !body.yields.empty() && function[body.ops.back()].code == Opcode::Loop &&
        body.yields == function[body.ops.back()].results && function[id].order == Order::Independent) {
        return false;
    }
    // Time steps that are all alike gain nothing as copies, and as a loop they can take turns with a spare array.
    if (isNest && function[id].order == Order::Sequential &&
        usesIn(function, id, function.indexOf(function[id])) == 0) {
        return false;
    }
    if (isBatch(function, id)) {
        return false;
    }
    const bool isShort =
        count <= mostIterations && (!isNest || count <= mostIterationsOfNest || sharesPlanes(function, id));
    return isShort && size * count <= largestResult;
}

/// Whether all its iterations go into one total, be that a result or an element.
bool reduces(const Function& function, OpId id) {
    const Op& loop = function[id];
    if (loop.code != Opcode::Loop || !loop.results.empty()) {
        return loop.code == Opcode::Loop && loop.results.size() == 1;
    }
    const analysis::Variation variation(function, id);
    const auto movesOn = [&](const Op& op) {
        const auto isUniform = [&](ValueId operand) { return variation.isUniform(operand); };
        return analysis::changesArray(op) &&
               (op.code != Opcode::Accumulate || !std::all_of(op.operands.begin(), op.operands.end() - 1, isUniform));
    };
    return !contains(function, id, movesOn);
}

/// Finds the short loops that belong to the long reduction of a product, as the window of a convolution does. Kept as
/// loops, they can be tiled with it.
void findWindows(const Function& function, RegionId region, std::vector<OpId>& around,
                 std::unordered_set<OpId>& found) {
    bool isInnermost = true;
    for (const OpId id : function[region].ops) {
        if (function[id].code == Opcode::Loop) {
            isInnermost = false;
            around.push_back(id);
            findWindows(function, function[id].body(), around, found);
            around.pop_back();
        }
    }
    // The rows and columns of a tile, and two reducing loops.
    constexpr size_t leastLevels = 4;
    if (!isInnermost || around.size() < leastLevels) {
        return;
    }
    const auto first =
        std::find_if_not(around.rbegin(), around.rend(), [&](OpId id) { return reduces(function, id); }).base();
    const auto isLong = [&](OpId id) {
        return function.integerOf(function[id].operands[0]).value_or(INT64_MAX) > mostIterations;
    };
    if (std::any_of(first, around.end(), isLong) &&
        std::any_of(around.begin(), first, [&](OpId id) { return analysis::rereadsMatrix(function, id); })) {
        found.insert(first, around.end());
    }
}

} // namespace

bool unrollLoops(Function& function) {
    std::vector<OpId> around;
    std::unordered_set<OpId> windows;
    findWindows(function, Function::body, around, windows);
    bool changed = false;
    rewrite(function, Function::body, [&](Builder& builder, OpId id) -> std::optional<Values> {
        const Op& loop = function[id];
        const std::optional<int64_t> count =
            loop.code == Opcode::Loop ? function.integerOf(loop.operands[0]) : std::nullopt;
        if (!count || loop.plan.staysApart() || windows.contains(id) || !isWorthUnrolling(function, id, *count)) {
            return std::nullopt;
        }
        function.remarks.push_back({Remark::Kind::Unrolled, loop.span, loop.plan.name(), std::to_string(*count)});
        changed = true;
        return writeOutIterations(builder, loop, builder.index(0), *count, initialValuesOf(loop));
    });
    return changed;
}

} // namespace arrayc::passes
