#include "analysis/effects.h"
#include "passes/passes.h"

#include <ranges>

namespace arrayc::passes {

using namespace ir;

namespace {

// The cost of an element, apart from its index arithmetic, up to which it is computed again at each use:
/// a load and one instruction, where a loop uses the same element many times;
constexpr int cheapWhenReused = 2;
/// and about a store and a load, where only a few places use it.
constexpr int cheapWhenShared = 4;

/// Each link of a chain copies all those before it, so a long chain is cut. Loop fusion can still join the pieces.
constexpr size_t largestInlinedBody = 200;

/// Where each array is written and each `Build` is used. Positions count operations in program order.
class Survey {
public:
    struct Uses {
        int position = 0;
        /// The last position that may run before one of the uses.
        int horizon = 0;
        int count = 0;
        /// Whether a loop may use an element many times.
        bool reused = false;
        size_t depth = 0;
    };

    explicit Survey(const Function& function) : function(function) { visit(Function::body); }

    [[nodiscard]] const Uses& usesOf(ValueId array) const { return builds.at(array); }

    [[nodiscard]] bool isWrittenBefore(ValueId array, const Uses& uses) const {
        const auto found = writes.find(array);
        if (found == writes.end()) {
            return false;
        }
        const auto next = std::ranges::upper_bound(found->second, uses.position);
        return next != found->second.end() && *next <= uses.horizon;
    }

private:
    struct Level {
        OpId op;
        /// The arrays that are defined just outside this loop, and used in it.
        Values used;
    };

    void visit(RegionId region) {
        for (const OpId id : function[region].ops) {
            const Op& op = function[id];
            ++position;
            if (analysis::changesArray(op)) {
                writes[op.operands[0]].push_back(position);
            } else if (op.code == Opcode::Load && builds.contains(op.operands[0])) {
                addUse(op);
            }
            const bool repeats = isLoop(op.code) || op.code == Opcode::Build;
            if (repeats) {
                loops.push_back({id});
            }
            for (const RegionId nested : op.regions) {
                visit(nested);
            }
            if (repeats) {
                for (const ValueId array : loops.back().used) {
                    builds[array].horizon = position;
                }
                loops.pop_back();
            }
            if (op.code == Opcode::Build) {
                builds[op.result()] = {.position = position, .depth = loops.size()};
            }
        }
    }

    void addUse(const Op& load) {
        Uses& uses = builds[load.operands[0]];
        ++uses.count;
        uses.horizon = position;
        if (loops.size() > uses.depth) {
            loops[uses.depth].used.push_back(load.operands[0]);
        }
        // No element is used twice if each loop in between moves along an axis of its own.
        Values axes = function.indicesOf(load);
        for (const Level& level : loops | std::views::drop(uses.depth)) {
            const Op& loop = function[level.op];
            for (size_t axis = 0; axis < (isLoop(loop.code) ? 1 : loop.operands.size()); ++axis) {
                const ValueId index = function[loop.body()].parameters[axis];
                const auto moved =
                    std::ranges::find_if(axes, [&](ValueId value) { return movesWith(value, index, 0); });
                if (moved != axes.end()) {
                    if (!stepsOverTiles(*moved, index)) {
                        axes.erase(moved);
                    }
                } else if (function.integerOf(loop.operands[axis]) != 1) {
                    uses.reused = true;
                }
            }
        }
    }

    [[nodiscard]] bool movesWith(ValueId value, ValueId index, int depth) const {
        // Enough for a slice of a slice of an affine index. A limit keeps the search short.
        constexpr int deepest = 8;
        const Op* op = function.definitionOf(value);
        return value == index ||
               (op != nullptr && isPolynomial(op->code) && depth < deepest &&
                std::ranges::any_of(
                    op->operands, [&](ValueId operand) { return movesWith(operand, index, depth + 1); }));
    }

    /// Whether `value` is `index * size + ...`, and a loop in there covers no more than `size`, as in a chunk.
    [[nodiscard]] bool stepsOverTiles(ValueId value, ValueId index) const {
        const Op* sum = function.definedBy(value, Opcode::Add);
        const auto isTileSize = [&](ValueId size) {
            return std::ranges::any_of(loops, [&](const Level& level) {
                const ValueId count = function[level.op].operands[0];
                const Op* lesser = function.definedBy(count, Opcode::Min);
                return count == size || (lesser != nullptr && std::ranges::count(lesser->operands, size) > 0);
            });
        };
        return sum != nullptr && std::ranges::any_of(sum->operands, [&](ValueId term) {
                   const Op* product = function.definedBy(term, Opcode::Multiply);
                   return product != nullptr && std::ranges::count(product->operands, index) == 1 &&
                          std::ranges::any_of(product->operands, isTileSize);
               });
    }

    const Function& function;
    int position = 0;
    std::vector<Level> loops;
    std::unordered_map<ValueId, Uses> builds;
    std::unordered_map<ValueId, std::vector<int>> writes;
};

bool costsAtMost(const Function& function, const Op& build, int limit) {
    for (const OpId id : function[build.body()].ops) {
        const Op& op = function[id];
        limit -= op.exact && isPolynomial(op.code) ? 0 : infoOf(op.code).cost;
        if (limit < 0 || !op.regions.empty()) {
            return false;
        }
    }
    return true;
}

bool inlineWhere(Function& function, bool alsoSingleUses) {
    const Survey survey(function);
    ValueSet inlined;
    const auto pays = [&](OpId id) {
        const Survey::Uses& uses = survey.usesOf(function[id].result());
        const bool worthwhile =
            (alsoSingleUses && uses.count == 1 && !uses.reused && sizeOf(function, id) <= largestInlinedBody) ||
            costsAtMost(function, function[id], uses.reused ? cheapWhenReused : cheapWhenShared);
        return worthwhile && std::ranges::none_of(analysis::effectsOf(function, id).reads,
                                                  [&](ValueId array) { return survey.isWrittenBefore(array, uses); });
    };
    rewrite(function, Function::body, [&](Builder& builder, OpId id) -> std::optional<Values> {
        const Op& op = function[id];
        if (op.code == Opcode::Build && pays(id)) {
            // All copies of an element must round alike, or `max(t) - t` could be negative.
            if (survey.usesOf(op.result()).count > 1) {
                makeStrict(function, op.body());
            }
            inlined.insert(op.result());
            return op.results;
        }
        if (op.code != Opcode::Load || !inlined.contains(op.operands[0])) {
            return std::nullopt;
        }
        const RegionId element = function.definitionOf(op.operands[0])->body();
        Mapping mapping;
        mapping.set(function[element].parameters, function.indicesOf(op));
        return cloneBody(builder, element, mapping);
    });
    return !inlined.empty();
}

} // namespace

bool inlineCheapArrays(Function& function) {
    return inlineWhere(function, false);
}

bool inlineArrays(Function& function) {
    return inlineWhere(function, true);
}

} // namespace arrayc::passes
