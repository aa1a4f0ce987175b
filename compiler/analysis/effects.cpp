#include "analysis/effects.h"

#include <algorithm>

namespace arrayc::analysis {

using namespace ir;

bool Effects::conflictsWith(const Effects& other) const {
    return intersect(writes, other.writes) || intersect(writes, other.reads) || intersect(reads, other.writes) ||
           (prints && (other.prints || other.checks)) || (checks && other.prints);
}

void Effects::add(const Effects& other) {
    reads.insert(other.reads.begin(), other.reads.end());
    writes.insert(other.writes.begin(), other.writes.end());
    checks = checks || other.checks;
    asserts = asserts || other.asserts;
    prints = prints || other.prints;
}

Effects effectsOf(const Function& function, OpId op) {
    Effects effects;
    ValueSet local;
    walk(function, op, [&](OpId id) {
        const Op& nested = function[id];
        if (definesArray(nested.code)) {
            local.insert(nested.result());
        } else if (touchesArray(function, nested) && !local.contains(nested.operands[0])) {
            if (nested.code != Opcode::Store && nested.code != Opcode::Write && nested.code != Opcode::WriteRun) {
                effects.reads.insert(nested.operands[0]);
            }
            if (changesArray(nested)) {
                effects.writes.insert(nested.operands[0]);
            }
        }
        effects.checks = effects.checks || nested.code == Opcode::Check;
        effects.asserts = effects.asserts || nested.status == Status::Assert;
        effects.prints = effects.prints || nested.code == Opcode::Print;
    });
    return effects;
}

bool touchesArray(const Function& function, const Op& op) {
    return !op.operands.empty() && function.typeOf(op.operands[0]).isArray && op.code != Opcode::Address &&
           op.code != Opcode::Prefetch;
}

bool changesArray(const Op& op) {
    return op.code == Opcode::Store || op.code == Opcode::Accumulate || op.code == Opcode::Write ||
           op.code == Opcode::WriteRun || op.code == Opcode::AtomicAdd || op.code == Opcode::CompareExchange ||
           op.code == Opcode::Detach || op.code == Opcode::Free || sorts(op.code);
}

bool intersect(const ValueSet& left, const ValueSet& right) {
    const auto& [few, many] = left.size() < right.size() ? std::tie(left, right) : std::tie(right, left);
    return std::ranges::any_of(few, [&](ValueId value) { return many.contains(value); });
}

} // namespace arrayc::analysis
