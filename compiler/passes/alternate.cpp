// A time step that updates an array from its own neighbours fills a temporary, and copies that back. Two steps at a
// time need no copy: the first writes a spare array, and the second writes the original again.

#include "analysis/effects.h"
#include "analysis/variation.h"
#include "ir/loops.h"
#include "passes/boxes.h"
#include "passes/passes.h"
#include "passes/time_steps.h"

namespace arrayc::passes {

using namespace ir;

namespace {

/// A nest of independent loops that writes the same box of an array in each step, with one operation.
struct Update {
    std::vector<OpId> loops;
    OpId write;
    std::vector<Stretch> box;
};

class Alternator {
public:
    Alternator(Function& function, OpId id, const ValueSet& inLoops)
        : function(function), id(id), loop(function[id]), inside(definedInside(function, id)), inLoops(inLoops) {
        walk(function, id, [&](OpId op) {
            if (!function[op].operands.empty() && function.typeOf(function[op].operands[0]).isArray) {
                users[function[op].operands[0]].push_back(op);
            }
        });
        std::vector<OpId> around;
        findUpdates(loop.body(), around);
    }

    [[nodiscard]] bool pays() const { return !updates.empty(); }

    void run(Builder& builder) {
        const ValueId odd = builder.both(loop.operands[0], builder.index(1));
        const ValueId pairs = builder.exactly(Opcode::FloorDivide, loop.operands[0], builder.index(2));
        builder.when(builder.equal(odd, builder.index(1)), [&] { cloneIteration(builder, loop, builder.index(0)); });
        builder.when(builder.less(builder.index(0), pairs), [&] {
            Mapping spares;
            for (const auto& [array, update] : updates) {
                spares.set(array, makeSpare(builder, array, update));
            }
            builder.loop(pairs, Order::Sequential, {}, [&](ValueId pair, const Values&) {
                const ValueId first =
                    builder.exactly(Opcode::Add, builder.exactly(Opcode::Multiply, pair, builder.index(2)), odd);
                runStep(builder, first, {}, spares);
                runStep(builder, builder.exactly(Opcode::Add, first, builder.index(1)), spares, {});
                return Values{};
            });
            builder.last().plan = loop.plan;
        });
    }

private:
    void findUpdates(RegionId region, std::vector<OpId>& around) {
        for (const OpId op : function[region].ops) {
            if (function[op].code == Opcode::Loop && function[op].order == Order::Independent &&
                !inside.contains(function[op].operands[0])) {
                around.push_back(op);
                findUpdates(function[op].body(), around);
                around.pop_back();
            } else if (analysis::changesArray(function[op]) && isAccess(function[op].code) && isOnlyWrite(op)) {
                const Update update = {around, op, boxOf(op, around)};
                if (!update.box.empty() && copiesBack(update)) {
                    updates.emplace(function[op].operands[0], update);
                }
            }
        }
    }

    [[nodiscard]] bool isOnlyWrite(OpId write) const {
        const ValueId array = function[write].operands[0];
        return !inside.contains(array) &&
               function.constantSizeOf(function.shapeOf(array)).value_or(INT64_MAX) > largestCopiedArray &&
               std::ranges::all_of(users.at(array),
                                   [&](OpId op) { return op == write || function[op].code == Opcode::Load; });
    }

    [[nodiscard]] Values indicesOf(const std::vector<OpId>& loops) const {
        Values indices(loops.size());
        std::ranges::transform(loops, indices.begin(), [&](OpId each) { return function.indexOf(function[each]); });
        return indices;
    }

    /// The box that is written, if each loop runs along an axis of its own, from a start that no loop changes. Where an
    /// outer loop moves the box, it is a small piece of the array, and other threads may be writing the rest.
    [[nodiscard]] std::vector<Stretch> boxOf(OpId write, const std::vector<OpId>& loops) const {
        const std::optional<Cover> cover = loops.empty() ? std::nullopt : coverOf(function, write, loops);
        const auto startsAlike = [&](const Stretch& stretch, OpId along) {
            return stretch.loop == along && !inLoops.contains(stretch.start);
        };
        return cover && std::ranges::equal(cover->box, loops, startsAlike) ? cover->box : std::vector<Stretch>{};
    }

    /// Whether it takes each element from a temporary that an earlier nest made of the same array.
    [[nodiscard]] bool copiesBack(const Update& update) const {
        const ValueId array = function[update.write].operands[0];
        const auto isMadeOfArray = [&](ValueId temporary) {
            return std::ranges::any_of(function[loop.body()].ops, [&](OpId nest) {
                const analysis::Effects effects = analysis::effectsOf(function, nest);
                return nest != update.loops.front() && effects.writes.contains(temporary) &&
                       effects.reads.contains(array);
            });
        };
        return contains(function, update.loops.back(), [&](const Op& op) {
            return op.code == Opcode::Load && inside.contains(op.operands[0]) && users.at(op.operands[0]).size() == 2 &&
                   function.indicesOf(op) == indicesOf(update.loops) && isMadeOfArray(op.operands[0]);
        });
    }

    /// What no step writes is the same in both arrays throughout.
    ValueId makeSpare(Builder& builder, ValueId array, const Update& update) const {
        const Values shape = function.shapeOf(array);
        const ValueId spare =
            builder.allocate(function.elementOf(array), shape, function.definitionOf(array)->text + "_spare");
        builder.last().plan.purpose = "takes every other step, which saves copying each one back";
        if (!std::ranges::equal(update.box, shape, {}, &Stretch::count)) {
            const Plan plan = {.labels = {{loop.plan.stage(), "spare"}}, .purpose = "fills the spare array's border"};
            forEachOutside(builder, shape, update.box, std::vector(shape.size(), plan),
                           [&](const Values& indices) { builder.store(spare, indices, builder.load(array, indices)); });
        }
        return spare;
    }

    /// Appends a step that finds the arrays in `from`, and leaves them in `to`.
    void runStep(Builder& builder, ValueId step, const Mapping& from, const Mapping& to) const {
        const RegionId region = function.addRegion();
        builder.within(region, [&] { cloneIteration(builder, loop, step); });
        ValueSet written;
        rewrite(function, region, [&](Builder& here, OpId each) -> std::optional<Values> {
            Op& op = function[each];
            if (!isAccess(op.code) || !updates.contains(op.operands[0])) {
                return std::nullopt;
            }
            const ValueId array = op.operands[0];
            if (op.code == Opcode::Load) {
                op.operands[0] = written.contains(array) ? to(array) : from(array);
                return std::nullopt;
            }
            const Values indices = function.indicesOf(op);
            const ValueId value = op.operands.back();
            here.store(to(array), indices,
                       op.code == Opcode::Store ? value
                                                : here.combine(op.reducers[0], here.load(from(array), indices), value));
            written.insert(array);
            return Values{};
        });
        builder.splice(region);
    }

    Function& function;
    OpId id;
    const Op& loop;
    ValueSet inside;
    /// What any loop of the function defines.
    const ValueSet& inLoops;
    /// The operations in the loop on each array.
    std::unordered_map<ValueId, std::vector<OpId>> users;
    std::map<ValueId, Update> updates;
};

} // namespace

bool alternateArrays(Function& function) {
    ValueSet inLoops;
    walk(function, Function::body, [&](OpId id) {
        if (isLoop(function[id].code)) {
            inLoops.merge(definedInside(function, id));
        }
    });
    bool changed = false;
    rewriteOutermost(function, Function::body, [&](Builder& builder, OpId id) -> std::optional<Values> {
        if (!isShortTimeLoop(function, id) || !function[id].plan.purpose.empty()) {
            return std::nullopt;
        }
        Alternator alternator(function, id, inLoops);
        if (!alternator.pays()) {
            return std::nullopt;
        }
        alternator.run(builder);
        changed = true;
        return Values{};
    });
    return changed;
}

} // namespace arrayc::passes
