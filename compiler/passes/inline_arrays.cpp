#include "analysis/effects.h"
#include "ir/loops.h"
#include "passes/passes.h"

#include <fmt/format.h>

#include <ranges>
#include <set>

namespace arrayc::passes {

using namespace ir;

namespace {

// The cost of an element, apart from its index arithmetic, up to which it is computed again at each use:
/// a load and one instruction, where a loop uses the same element many times;
constexpr int cheapWhenReused = 2;
/// and about a store and a load, where only a few places use it.
constexpr int cheapWhenShared = 4;
/// The loops over a window of this side are written out later.
constexpr int64_t widestSmallWindow = 5;

/// Each link of a chain copies all those before it, so a long chain is cut. Loop fusion can still join the pieces.
constexpr size_t largestInlinedBody = 200;
/// The operations that all copies of an element may have when a schedule asks for them.
constexpr size_t mostRequestedCopies = 20'000;

/// Enough for a slice of a slice of an affine index. A limit keeps the search short.
constexpr int deepestIndex = 8;
/// An index that moves this far in each iteration is taken to leave behind what the inner loops use.
constexpr int64_t longStep = 1 << 16;

/// Where each array is written and each `Build` is used. Positions count operations in program order.
class Survey {
public:
    struct Uses {
        int position = 0;
        /// The last position that may run before one of the uses.
        int horizon = 0;
        int count = 0;
        /// The greatest count of a loop whose iterations may all use the same element.
        int64_t repeats = 1;
        /// The loops, one for each axis, of the last use, if they do nothing but store the elements somewhere.
        std::vector<OpId> copyLoops;
        size_t depth = 0;
        /// The indices of the uses that have only constants.
        std::set<Values> places;

        [[nodiscard]] bool isReused() const { return repeats > 1; }
        [[nodiscard]] bool mayShareElement() const { return count > 1 && std::ssize(places) < count; }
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
        uses.copyLoops = findCopyLoops(load);
        uses.horizon = position;
        if (loops.size() > uses.depth) {
            loops[uses.depth].used.push_back(load.operands[0]);
        }
        Values axes = function.indicesOf(load);
        if (std::ranges::all_of(axes, [&](ValueId index) { return function.isConstant(index); })) {
            uses.places.insert(axes);
        }
        // No element is used twice if each loop in between moves along an axis of its own.
        for (const Level& level : loops | std::views::drop(uses.depth)) {
            const Op& loop = function[level.op];
            for (size_t axis = 0; axis < countsOf(loop).size(); ++axis) {
                const ValueId index = function[loop.body()].parameters[axis];
                const auto moved =
                    std::ranges::find_if(axes, [&](ValueId value) { return movesWith(value, index, 0); });
                if (moved != axes.end()) {
                    if (!stepsOverTiles(*moved, index, 0)) {
                        axes.erase(moved);
                    }
                } else {
                    uses.repeats = std::max(uses.repeats, function.integerOf(loop.operands[axis]).value_or(INT64_MAX));
                }
            }
        }
    }

    [[nodiscard]] std::vector<OpId> findCopyLoops(const Op& load) const {
        const Values indices = function.indicesOf(load);
        std::vector<OpId> own;
        for (const Level& level : std::span(loops).last(std::min(loops.size(), indices.size()))) {
            const Op& loop = function[level.op];
            if (loop.code != Opcode::Loop || loop.plan.hold != Hold::Free ||
                function.indexOf(loop) != indices[own.size()]) {
                return {};
            }
            own.push_back(level.op);
        }
        if (own.size() != indices.size()) {
            return {};
        }
        const Op& last = function[function[function[own.back()].body()].ops.back()];
        return analysis::changesArray(last) && last.operands.back() == load.result() ? own : std::vector<OpId>{};
    }

    [[nodiscard]] bool movesWith(ValueId value, ValueId index, int depth) const {
        const Op* op = function.definitionOf(value);
        return value == index ||
               (op != nullptr && isPolynomial(op->code) && depth < deepestIndex &&
                std::ranges::any_of(
                    op->operands, [&](ValueId operand) { return movesWith(operand, index, depth + 1); }));
    }

    /// Whether `value` is `index * size + ...`, and a loop in there covers no more than `size`, as in a chunk.
    [[nodiscard]] bool stepsOverTiles(ValueId value, ValueId index, int depth) const {
        const Op* sum = function.definedBy(value, Opcode::Add);
        const auto isTileSize = [&](ValueId size) {
            return std::ranges::any_of(loops, [&](const Level& level) {
                const ValueId count = function[level.op].operands[0];
                const Op* lesser = function.definedBy(count, Opcode::Min);
                return count == size || (lesser != nullptr && std::ranges::count(lesser->operands, size) > 0);
            });
        };
        const auto stepsFar = [&](ValueId size) { return isTileSize(size) || function.integerOf(size) >= longStep; };
        return sum != nullptr && std::ranges::any_of(sum->operands, [&](ValueId term) {
                   const Op* product = function.definedBy(term, Opcode::Multiply);
                   return product != nullptr ? std::ranges::count(product->operands, index) == 1 &&
                                                   std::ranges::any_of(product->operands, stepsFar)
                                             : depth < deepestIndex && stepsOverTiles(term, index, depth + 1);
               });
    }

    const Function& function;
    int position = 0;
    std::vector<Level> loops;
    std::unordered_map<ValueId, Uses> builds;
    std::unordered_map<ValueId, std::vector<int>> writes;
};

/// Clamps of an index drop out between the ends of a loop, but would keep a product from being tiled.
bool isCheap(const Function& function, const Op& build, const Survey::Uses& uses) {
    int limit = uses.isReused() ? cheapWhenReused : cheapWhenShared;
    ValueSet indices(function[build.body()].parameters.begin(), function[build.body()].parameters.end());
    for (const OpId id : function[build.body()].ops) {
        const Op& op = function[id];
        const bool findsIndex = op.exact && isPolynomial(op.code);
        const bool clamps = (op.code == Opcode::Min || op.code == Opcode::Max) && uses.repeats <= widestSmallWindow &&
                            indices.contains(op.operands[0]) != indices.contains(op.operands[1]);
        if (clamps || (findsIndex && indices.contains(op.operands[0]))) {
            indices.insert(op.result());
        }
        limit -= findsIndex || clamps ? 0 : infoOf(op.code).cost;
        if (limit < 0 || !op.regions.empty()) {
            return false;
        }
    }
    return true;
}

/// Why the array is to be stored, or nothing.
std::string reasonToStore(const Function& function, OpId id, const Survey& survey, bool alsoSingleUses) {
    const Op& build = function[id];
    const Survey::Uses& uses = survey.usesOf(build.result());
    if (build.plan.staysApart()) {
        return "the schedule needs its loops";
    }
    // Until the steps of an expression are one element, its cost is not known, and its uses would keep them apart.
    const analysis::Effects effects = analysis::effectsOf(function, id);
    const auto isStep = [&](ValueId array) {
        return function.definedBy(array, Opcode::Build) != nullptr && survey.usesOf(array).count == 1 &&
               !survey.usesOf(array).isReused();
    };
    if (!alsoSingleUses && uses.count > 1 && std::ranges::any_of(effects.reads, isStep)) {
        return "undecided";
    }
    if (build.plan.hold == Hold::Inlined) {
        if (sizeOf(function, id) * uses.count > mostRequestedCopies) {
            return "the copies of its element would be too long";
        }
    } else if (!isCheap(function, build, uses)) {
        if (uses.isReused()) {
            return "a loop uses each element many times";
        }
        if (uses.count != 1) {
            return fmt::format("it is used in {} places, and costs more to compute than to load", uses.count);
        }
        if (!alsoSingleUses || sizeOf(function, id) > largestInlinedBody) {
            return "its element is too long to copy";
        }
    }
    const bool isDisturbed =
        std::ranges::any_of(effects.reads, [&](ValueId array) { return survey.isWrittenBefore(array, uses); });
    return isDisturbed ? "an array that it reads is changed before its last use" : "";
}

/// Loops that only stored the elements of an inlined array are now the loops of that stage. Gives false if there are
/// none.
bool passLabelsOn(Function& function, const Op& build, const Survey::Uses& uses) {
    if (uses.count != 1 || build.plan.hold != Hold::Free || uses.copyLoops.size() != build.plan.labels.size()) {
        return false;
    }
    for (size_t axis = 0; axis < uses.copyLoops.size(); ++axis) {
        function[uses.copyLoops[axis]].plan.labels = {build.plan.labels[axis]};
        function[uses.copyLoops[axis]].span = build.span;
    }
    return true;
}

bool inlineWhere(Function& function, bool alsoSingleUses) {
    const Survey survey(function);
    ValueSet inlined;
    std::erase_if(function.remarks, [](const Remark& remark) { return remark.kind == Remark::Kind::Stored; });
    const auto pays = [&](OpId id) {
        const Op& build = function[id];
        const std::string reason = reasonToStore(function, id, survey, alsoSingleUses);
        if (!reason.empty() || !passLabelsOn(function, build, survey.usesOf(build.result()))) {
            function.remarks.push_back({reason.empty() ? Remark::Kind::Inlined : Remark::Kind::Stored, build.span,
                                        build.plan.stage(),
                                        reason.empty() && build.text == build.plan.stage() ? build.text : reason});
        }
        return reason.empty();
    };
    rewrite(function, Function::body, [&](Builder& builder, OpId id) -> std::optional<Values> {
        const Op& op = function[id];
        if (op.code == Opcode::Build && pays(id)) {
            // All copies of an element must round alike, or `max(t) - t` could be negative.
            if (survey.usesOf(op.result()).mayShareElement()) {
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
