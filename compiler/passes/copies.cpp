#include "analysis/effects.h"
#include "analysis/prover.h"
#include "passes/boxes.h"
#include "passes/passes.h"

namespace arrayc::passes {

using namespace ir;
using analysis::Effects;
using analysis::Facts;

namespace {

Effects effectsOfAll(const Function& function, std::span<const OpId> ops) {
    Effects all;
    for (const OpId op : ops) {
        all.add(analysis::effectsOf(function, op));
    }
    return all;
}

/// Whether the source of the copy at `position` can share the memory of its target. `facts` hold where the source is
/// allocated: a check of the shapes that comes later would be too late.
bool canShare(const Function& function, std::span<const OpId> ops, size_t allocation, size_t position, const Copy& copy,
              const Facts& facts) {
    const Values sourceShape = function.shapeOf(copy.source);
    const Values targetShape = function.shapeOf(copy.target);
    for (size_t axis = 0; axis < copy.counts.size(); ++axis) {
        // A result may have room for more rows than it gets.
        const bool hasRoom = axis == 0 && function.definitionOf(copy.target)->role == Role::Output;
        if (!facts.provesAtMost(sourceShape[axis], targetShape[axis]) ||
            (!hasRoom && !facts.provesAtMost(targetShape[axis], sourceShape[axis])) ||
            !facts.provesEqual(sourceShape[axis], copy.counts[axis])) {
            return false;
        }
    }
    const auto uses = [](const Effects& effects, ValueId array) {
        return effects.reads.contains(array) || effects.writes.contains(array);
    };
    const Effects after = effectsOfAll(function, ops.subspan(position + 1));
    const bool diverge =
        after.writes.contains(copy.source) || (after.reads.contains(copy.source) && after.writes.contains(copy.target));
    const bool targetIsYounger = std::ranges::count(ops.subspan(allocation), function[copy.target].definition) > 0;
    return !uses(effectsOfAll(function, ops.subspan(allocation, position - allocation)), copy.target) && !diverge &&
           (!targetIsYounger || function.definedBy(copy.target, Opcode::Allocate) != nullptr);
}

void removeFromRegion(Function& function, RegionId region, Facts facts) {
    std::vector<OpId>& ops = function[region].ops;
    std::map<ValueId, Facts> allocated;
    for (size_t position = 0; position < ops.size(); ++position) {
        const Op& op = function[ops[position]];
        for (const RegionId nested : op.regions) {
            removeFromRegion(function, nested, facts.inside(op, nested));
        }
        facts.pass(op);
        if (op.code == Opcode::Allocate) {
            allocated.emplace(op.result(), facts);
        }
        const std::optional<Copy> copy = matchCopy(function, ops[position]);
        if (!copy || op.plan.staysApart() || !allocated.contains(copy->source) ||
            !function.stridesOf(copy->target).empty() ||
            function.definitionOf(copy->source)->plan.hold == Hold::Untouched) {
            continue;
        }
        const auto positionOf = [&](ValueId array) -> size_t {
            return std::ranges::find(ops, function[array].definition) - ops.begin();
        };
        if (canShare(function, ops, positionOf(copy->source), position, *copy, allocated.at(copy->source))) {
            const bool targetIsYounger =
                allocated.contains(copy->target) && positionOf(copy->target) > positionOf(copy->source);
            Mapping mapping;
            mapping.set(targetIsYounger ? copy->target : copy->source, targetIsYounger ? copy->source : copy->target);
            const Op& source = *function.definitionOf(copy->source);
            Op& target = function[function[copy->target].definition];
            if (!source.text.empty() && !target.text.empty()) {
                function.remarks.push_back({Remark::Kind::Placed, source.span, source.text,
                                            target.code == Opcode::View ? "the caller" : target.text});
                // Users know a result without a name by the array that it was.
                target.text = target.role == Role::Output && target.text == "result" ? source.text : target.text;
            }
            ops.erase(ops.begin() + static_cast<ptrdiff_t>(position--));
            substitute(function, region, mapping);
        }
    }
}

} // namespace

void removeCopies(Function& function) {
    analysis::Symbolic symbolic(function, analysis::Arithmetic::Wrapping);
    removeFromRegion(function, Function::body, Facts(symbolic));
}

} // namespace arrayc::passes
