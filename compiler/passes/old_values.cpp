// `let old = u`, and then a nest that writes `u` from `old`, is the same as a nest that fills a temporary from `u`, and
// then a copy back. In a time step, `alternateArrays` removes the copy of the second form.

#include "analysis/effects.h"
#include "passes/boxes.h"
#include "passes/passes.h"

namespace arrayc::passes {

using namespace ir;

namespace {

/// Whether the nest copies all of an array into a temporary, and holds only its loops, a load and a store.
bool isPlainSnapshot(Function& function, OpId id, const Copy& copy) {
    return !isHeld(function, id) && function.definedBy(copy.target, Opcode::Allocate) != nullptr &&
           copy.counts == function.shapeOf(copy.source) && copy.counts == function.shapeOf(copy.target) &&
           sizeOf(function, id) == copy.counts.size() + 2;
}

/// Whether the nest alone uses the snapshot, only reads it, and has one other use of the original. It must not fail,
/// or its updates so far would be missing.
bool updatesFromSnapshot(Function& function, OpId nest, const Copy& copy) {
    return !isHeld(function, nest) && !contains(function, nest, Opcode::Check) &&
           usesIn(function, nest, copy.source) == 1 &&
           !analysis::effectsOf(function, nest).writes.contains(copy.target) &&
           countUses(function)[copy.target.index] == usesIn(function, nest, copy.target) + 1;
}

/// Gives the temporary that the nest now fills.
ValueId redirect(Builder& builder, OpId nest, const Copy& copy, const Cover& cover) {
    Function& function = builder.function;
    Values counts;
    Values indices;
    for (const Stretch& stretch : cover.box) {
        counts.push_back(stretch.count);
        indices.push_back(function.indexOf(function[stretch.loop]));
    }
    const ValueId fresh =
        builder.allocate(function.elementOf(copy.source), counts, function.definitionOf(copy.source)->text + "_new");
    Values& operands = function[cover.store].operands;
    operands[0] = fresh;
    std::ranges::copy(indices, operands.begin() + 1);
    Mapping original;
    original.set(copy.target, copy.source);
    substitute(function, function[nest].body(), original);
    return fresh;
}

/// The loops are those of the first copy, as far as a schedule can tell.
void copyBack(Builder& builder, const Op& first, ValueId fresh, ValueId array, const Cover& cover) {
    Function& function = builder.function;
    Values steps;
    Values indices;
    builder.within(builder.region, [&] {
        const Op* model = &first;
        for (const Stretch& stretch : cover.box) {
            Op& loop = function[builder.openLoop(Opcode::Loop, stretch.count, Order::Independent)];
            loop.plan = model->plan;
            model = &function[function[model->body()].ops.front()];
            builder.region = loop.body();
            indices.push_back(builder.add(steps.emplace_back(function.indexOf(loop)), stretch.start));
        }
        builder.store(array, indices, builder.load(fresh, steps));
    });
}

bool moveCopy(Function& function, RegionId region, OpId id) {
    const std::optional<Copy> copy = matchCopy(function, id);
    if (!copy || !isPlainSnapshot(function, id, *copy)) {
        return false;
    }
    const std::vector<OpId>& ops = function[region].ops;
    const auto next = std::find_if(std::ranges::find(ops, id) + 1, ops.end(), [&](OpId later) {
        return usesIn(function, later, copy->source) + usesIn(function, later, copy->target) > 0;
    });
    if (next == ops.end() || !updatesFromSnapshot(function, *next, *copy)) {
        return false;
    }
    const OpId nest = *next;
    const std::optional<Cover> cover = findCover(function, nest, copy->source);
    if (!cover || !std::ranges::all_of(cover->box, [](const Stretch& stretch) { return bool(stretch.loop); })) {
        return false;
    }
    Builder builder(function, region, function[id].span);
    const auto position = [&] { return static_cast<size_t>(std::ranges::find(ops, nest) - ops.begin()); };
    ValueId fresh;
    builder.insertAt(position(), [&] { fresh = redirect(builder, nest, *copy, *cover); });
    builder.insertAt(position() + 1, [&] { copyBack(builder, function[id], fresh, copy->source, *cover); });
    std::erase(function[region].ops, id);
    return true;
}

} // namespace

bool readOldValuesInPlace(Function& function) {
    std::vector<RegionId> steps;
    walk(function, Function::body, [&](OpId id) {
        if (function[id].code == Opcode::Loop && function[id].order == Order::Sequential) {
            steps.push_back(function[id].body());
        }
    });
    bool changed = false;
    for (const RegionId step : steps) {
        for (const OpId id : std::vector(function[step].ops)) {
            changed = (function[id].code == Opcode::Loop && moveCopy(function, step, id)) || changed;
        }
    }
    return changed;
}

} // namespace arrayc::passes
