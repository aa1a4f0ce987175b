#include "schedule/nest.h"

namespace arrayc::schedule {

using namespace ir;

std::string quoted(const Op& loop) {
    return "'" + loop.plan.name() + "'";
}

std::string quoted(const Function& function, ValueId array) {
    const std::string& name = function.definitionOf(array)->text;
    return name.empty() ? "a temporary array" : "'" + name + "'";
}

bool isRepeatable(const Op& op, const ValueSet& inside, const analysis::Effects& effects) {
    if (op.code != Opcode::Load) {
        return isPure(op.code);
    }
    return !inside.contains(op.operands[0]) && !effects.writes.contains(op.operands[0]);
}

ValueId invariantOf(Builder& builder, OpId loop, ValueId value) {
    Mapping copies;
    return recompute(
        builder, value, definedInside(builder.function, loop), [](const Op& op) { return isPure(op.code); }, copies);
}

bool holdsOnly(Function& function, OpId outer, OpId inner) {
    const Region& body = function[function[outer].body()];
    const Op& last = function[inner];
    if (body.ops.empty() || body.ops.back() != inner || body.yields != last.results ||
        function[outer].reducers != last.reducers) {
        return false;
    }
    const ValueSet inside = definedInside(function, outer);
    const analysis::Effects effects = analysis::effectsOf(function, outer);
    const auto mayRepeat = [&](OpId id) {
        const Op& op = function[id];
        return isRepeatable(op, inside, effects) || (op.code == Opcode::Check && op.status != Status::Assert);
    };
    const Values carried(body.parameters.begin() + 1, body.parameters.end());
    const std::vector<int> uses = countUses(function);
    Builder constants(function, Function::body);
    return std::all_of(body.ops.begin(), body.ops.end() - 1, mayRepeat) &&
           initialValuesOf(last) == startOfPart(constants, last, carried) &&
           std::ranges::all_of(carried, [&](ValueId value) { return uses[value.index] <= 1; });
}

Plan helperPlan(const Plan& served, std::string purpose) {
    return {.labels = served.labels, .purpose = std::move(purpose)};
}

} // namespace arrayc::schedule
