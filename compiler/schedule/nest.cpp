#include "schedule/nest.h"

namespace arrayc::schedule {

using namespace ir;

namespace {

bool find(const Function& function, RegionId region, OpId wanted, Place& place) {
    const std::vector<OpId>& ops = function[region].ops;
    for (size_t position = 0; position < ops.size(); ++position) {
        if (ops[position] == wanted) {
            place.region = region;
            place.position = position;
            return true;
        }
        place.around.push_back(ops[position]);
        if (std::ranges::any_of(function[ops[position]].regions,
                                [&](RegionId nested) { return find(function, nested, wanted, place); })) {
            return true;
        }
        place.around.pop_back();
    }
    return false;
}

} // namespace

std::string quoted(const Op& loop) {
    return "'" + loop.plan.name() + "'";
}

std::string quoted(const Function& function, ValueId array) {
    const std::string& name = function.definitionOf(array)->text;
    return name.empty() ? "a temporary array" : "'" + name + "'";
}

Place placeOf(const Function& function, OpId op) {
    Place place;
    if (!find(function, Function::body, op, place)) {
        throw std::logic_error("a rewrite lost track of a loop");
    }
    return place;
}

void replace(Function& function, OpId op, llvm::function_ref<Values(Builder&)> make) {
    const Place place = placeOf(function, op);
    Builder builder(function, place.region, function[op].span);
    Mapping results;
    builder.insertAt(place.position, [&] { results.set(function[op].results, make(builder)); });
    std::erase(function[place.region].ops, op);
    substitute(function, place.region, results);
}

std::optional<int64_t> constantBoundOf(const Function& function, ValueId count) {
    const Op* lesser = function.definedBy(count, Opcode::Min);
    return function.integerOf(lesser != nullptr ? lesser->operands[1] : count);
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

std::vector<Accumulator> accumulatorsOf(const Op& loop, std::span<const ValueId> initial) {
    std::vector<Accumulator> accumulators;
    accumulators.reserve(loop.reducers.size());
    for (size_t slot = 0; slot < loop.reducers.size(); ++slot) {
        accumulators.push_back({loop.reducers[slot], initial.empty() ? loop.operands[slot + 1] : initial[slot]});
    }
    return accumulators;
}

Values startOfPart(Builder& builder, const Op& loop, const Values& carried) {
    Values start = carried;
    for (size_t slot = 0; slot < start.size(); ++slot) {
        if (loop.reducers[slot] != Reducer::Carried) {
            start[slot] = builder.identity(loop.reducers[slot], builder.function.typeOf(start[slot]));
        }
    }
    return start;
}

Values cloneIteration(Builder& builder, const Op& loop, ValueId index, const Values& carried, Mapping mapping) {
    const Values& parameters = builder.function[loop.body()].parameters;
    mapping.set(parameters.front(), index);
    mapping.set(std::span(parameters).subspan(1), carried);
    return cloneBody(builder, loop.body(), mapping);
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
           Values(last.operands.begin() + 1, last.operands.end()) == startOfPart(constants, last, carried) &&
           std::ranges::all_of(carried, [&](ValueId value) { return uses[value.index] <= 1; });
}

Plan helperPlan(const Plan& served, std::string purpose) {
    return {.labels = served.labels, .purpose = std::move(purpose)};
}

} // namespace arrayc::schedule
