#include "ir/walk.h"
#include "passes/passes.h"

namespace arrayc::passes {

using namespace ir;

namespace {

/// A loop of up to this many iterations would not fill two vectors. Unrolled, it leaves the lanes to the loop around.
constexpr int64_t mostIterations = 9;
/// With loops inside, each copy is a nest to compile.
constexpr int64_t mostIterationsOfNest = 4;
constexpr int64_t largestResult = 400;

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
    return count <= (isNest ? mostIterationsOfNest : mostIterations) && size * count <= largestResult;
}

} // namespace

bool unrollLoops(Function& function) {
    bool changed = false;
    rewrite(function, Function::body, [&](Builder& builder, OpId id) -> std::optional<Values> {
        const Op& loop = function[id];
        const std::optional<int64_t> count =
            loop.code == Opcode::Loop ? function.integerOf(loop.operands[0]) : std::nullopt;
        if (!count || loop.plan.staysApart() || !isWorthUnrolling(function, id, *count)) {
            return std::nullopt;
        }
        Values state(loop.operands.begin() + 1, loop.operands.end());
        for (int64_t index = 0; index < *count; ++index) {
            Mapping mapping;
            mapping.set(function.indexOf(loop), builder.index(index));
            mapping.set(std::span(function[loop.body()].parameters).subspan(1), state);
            state = builder.combine(loop.reducers, state, cloneBody(builder, loop.body(), mapping));
        }
        function.remarks.push_back({Remark::Kind::Unrolled, loop.span, loop.plan.name(), std::to_string(*count)});
        changed = true;
        return state;
    });
    return changed;
}

} // namespace arrayc::passes
