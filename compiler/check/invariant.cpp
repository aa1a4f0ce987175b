#include "check/invariant.h"

#include "analysis/effects.h"

namespace arrayc::check {

using namespace ir;

namespace {

/// The operations up to that of the extent which depend on no index; or none, if it is not among them.
std::vector<OpId> findInvariantOps(const Function& function, const std::vector<OpId>& levels, ValueId extent) {
    ValueSet varying;
    std::vector<OpId> ops;
    for (const OpId level : levels) {
        const Region& body = function[function[level].body()];
        varying.insert(body.parameters.begin(), body.parameters.end());
        for (const OpId id : body.ops) {
            const Op& op = function[id];
            bool varies = std::ranges::count(levels, id) > 0;
            forEachUse(function, id, [&](ValueId value) { varies = varies || varying.contains(value); });
            const auto mayNotReturn = [&](const Op& inner) {
                const bool isEndless =
                    inner.code == Opcode::While && function.integerOf(inner.operands[0]) == INT64_MAX;
                return isEndless || inner.code == Opcode::Extern || inner.code == Opcode::Trace ||
                       (inner.code == Opcode::Check && &inner != &op);
            };
            if (varies) {
                const ValueSet writes = analysis::effectsOf(function, id).writes;
                varying.insert(writes.begin(), writes.end());
                varying.insert(op.results.begin(), op.results.end());
            } else if (contains(function, id, mayNotReturn)) {
                return {};
            } else {
                ops.push_back(id);
                if (std::ranges::count(op.results, extent) > 0) {
                    return ops;
                }
            }
        }
    }
    return {};
}

/// A check becomes a branch, since no element is there to fail.
ValueId appendCopies(Builder& builder, std::span<const OpId> ops, ValueId extent, Mapping& copies) {
    for (size_t position = 0; position < ops.size(); ++position) {
        const Op& op = builder.function[ops[position]];
        if (op.code == Opcode::Check) {
            const auto rest = [&] { return Values{appendCopies(builder, ops.subspan(position + 1), extent, copies)}; };
            const ValueId passes = builder.either(builder.invert(copies(op.operands[0])), copies(op.operands[1]));
            return builder.branch(passes, rest, [&] { return Values{builder.index(-1)}; }).front();
        }
        clone(builder, ops[position], copies);
    }
    return copies(extent);
}

} // namespace

ValueId invariantExtent(Builder& builder, const std::vector<OpId>& levels, ValueId extent) {
    const std::vector<OpId> ops = findInvariantOps(builder.function, levels, extent);
    Mapping copies;
    return ops.empty() ? builder.index(-1) : appendCopies(builder, ops, extent, copies);
}

} // namespace arrayc::check
