#include "schedule/flat_nest.h"

#include "analysis/effects.h"
#include "schedule/nest.h"

namespace arrayc::schedule {

using namespace ir;

namespace {

/// The loop that ends the body, if what comes before it is cheap and can be run again for each piece of that loop.
OpId onlyInnerLoop(const Function& function, const Op& outer, const ValueSet& inside, const analysis::Effects& whole) {
    const Region& body = function[outer.body()];
    if (body.ops.empty() || function[body.ops.back()].code != Opcode::Loop) {
        return {};
    }
    const Op& inner = function[body.ops.back()];
    const auto repeatable = [&](OpId op) {
        const analysis::Effects effects = analysis::effectsOf(function, op);
        return !effects.observable() && !analysis::intersect(effects.reads, whole.writes) &&
               !contains(function, op, [](const Op& nested) {
                   return isLoop(nested.code) || nested.code == Opcode::Allocate || nested.code == Opcode::View ||
                          nested.code == Opcode::Trace;
               });
    };
    const bool passesResultsOn = body.yields == inner.results && outer.reducers == inner.reducers;
    return passesResultsOn && !inside.contains(inner.operands[0]) &&
                   std::all_of(body.ops.begin(), body.ops.end() - 1, repeatable)
               ? body.ops.back()
               : OpId{};
}

bool startsFromIdentities(Builder builder, const Op& loop) {
    for (size_t slot = 0; slot < loop.results.size(); ++slot) {
        const ValueId initial = loop.operands[slot + 1];
        const bool addsToZero = loop.reducers[slot] == Reducer::Add && builder.function.floatOf(initial) == 0;
        if (!addsToZero && initial != builder.identity(loop.reducers[slot], builder.function.typeOf(initial))) {
            return false;
        }
    }
    return true;
}

} // namespace

FlatNest::FlatNest(Function& function, OpId outermost, const analysis::Scatters& scatters,
                   llvm::function_ref<bool(const Op&)> joins)
    : function(function), levels{outermost} {
    const ValueSet inside = definedInside(function, outermost);
    const analysis::Effects effects = analysis::effectsOf(function, outermost);
    const auto hasPrivateCopies = [own = scattersOf(scatters, outermost)](const analysis::Scatter& scatter) {
        return std::ranges::count(own, scatter) > 0;
    };
    while (!function[levels.back()].plan.vectorized) {
        const OpId inner = onlyInnerLoop(function, function[levels.back()], inside, effects);
        if (!inner || function[inner].order != Order::Independent || !joins(function[inner]) ||
            !std::ranges::all_of(scattersOf(scatters, inner), hasPrivateCopies) ||
            !startsFromIdentities({function, Function::body}, function[inner])) {
            break;
        }
        levels.push_back(inner);
    }
}

ValueId FlatNest::count(Builder& builder, size_t level) const {
    Values counts;
    for (const OpId loop : std::span(levels).subspan(level)) {
        counts.push_back(function[loop].operands[0]);
    }
    return builder.product(counts);
}

Values FlatNest::run(Builder& builder, ValueId begin, ValueId end, const Values& initial) const {
    Mapping mapping;
    return runLevel(builder, 0, begin, end, initial, mapping);
}

Values FlatNest::runLevel(Builder& builder, size_t level, ValueId begin, ValueId end, const Values& initial,
                          Mapping& mapping) const {
    const Op& loop = function[levels[level]];
    const ValueId stride = count(builder, level + 1);
    const ValueId first = builder.exactly(Opcode::FloorDivide, begin, stride);
    const ValueId last = stride == builder.index(1) ? end : builder.groups(end, stride);

    Values results = builder.loop(
        builder.subtract(last, first), loop.order, accumulatorsOf(loop, initial), [&](ValueId step, const Values&) {
            const ValueId index = builder.exactly(Opcode::Add, first, step);
            mapping.set(function.indexOf(loop), index);
            if (level + 1 == levels.size()) {
                return cloneBody(builder, loop.body(), mapping);
            }
            const std::vector<OpId>& ops = function[loop.body()].ops;
            std::for_each(ops.begin(), ops.end() - 1, [&](OpId op) { clone(builder, op, mapping); });
            const ValueId offset = builder.multiply(index, stride);
            const ValueId innerBegin = builder.max(builder.subtract(begin, offset), builder.index(0));
            const ValueId innerEnd = builder.min(builder.subtract(end, offset), stride);
            return runLevel(builder, level + 1, innerBegin, innerEnd, initialValuesOf(function[ops.back()]), mapping);
        });
    builder.last().plan = loop.plan;
    builder.last().span = loop.span;
    return results;
}

} // namespace arrayc::schedule
