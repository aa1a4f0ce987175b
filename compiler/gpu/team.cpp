#include "gpu/team.h"

#include "analysis/effects.h"
#include "schedule/nest.h"

namespace arrayc::gpu {

using namespace ir;

namespace {

/// A loop that all threads take ends within so many steps of a failure. A sum of as many terms needs no blocks.
constexpr int64_t stepsBetweenChecks = schedule::longestPlainSum;

} // namespace

Team::Team(Block& block, const Nest& nest, const SharedLoops& shared, const analysis::Scatters& scatters, ValueId bits)
    : block(block), builder(block.builder), function(builder.function), nest(nest), shared(shared), scatters(scatters),
      bits(bits), member(block.memberOf(bits)) {
    if (contains(function, nest.levels.front(), Opcode::Check)) {
        hasFailed = block.share(Element::Bool, {});
        builder.when(builder.equal(block.thread, builder.index(0)),
                     [&] { builder.store(hasFailed, {}, builder.truth(false)); });
        block.barrier();
    }
}

Values Team::runIteration(ValueId position, ValueId isWanted) {
    isActive = isWanted;
    Mapping mapping = nest.at(indicesAt(builder, nest.counts(), position));
    run(nest.ops, mapping);
    Values terms = mapping(function[nest.innermost().body()].yields);
    const Values identities = identitiesOf(builder, nest.outermost());
    const ValueId counts = builder.both(isActive, builder.equal(member, builder.index(0)));
    for (size_t slot = 0; slot < terms.size(); ++slot) {
        terms[slot] = builder.select(counts, terms[slot], identities[slot]);
    }
    return terms;
}

// What one thread leaves undone, another can use only after a barrier, and by then it sees the failure.
Values Team::attempt(ValueId condition, llvm::function_ref<Values()> then) {
    const ValueId runs = hasFailed ? builder.both(condition, builder.invert(builder.load(hasFailed))) : condition;
    Values results = block.attempt(runs, then);
    const bool mayFail = contains(function, function[builder.region].ops.back(), Opcode::Check);
    if (mayFail) {
        builder.when(builder.both(runs, builder.invert(results.back())),
                     [&] { builder.store(hasFailed, {}, builder.truth(true)); });
    }
    results.pop_back();
    return results;
}

void Team::run(const std::vector<OpId>& ops, Mapping& mapping) {
    for (const OpId id : ops) {
        const Op& op = function[id];
        if (isPure(op.code) || definesArray(op.code)) {
            clone(builder, id, mapping);
            continue;
        }
        if (std::ranges::count(shared.around, id) > 0) {
            runAround(op, mapping);
            continue;
        }
        // An input may be the very array that is written, so every write waits for all earlier reads.
        const analysis::Effects effects = analysis::effectsOf(function, id);
        const bool writes = !effects.writes.empty();
        followsAssertion = followsAssertion || effects.asserts;
        if (writes) {
            block.barrier();
        }
        if (std::ranges::count(shared.loops, id) > 0) {
            runShared(id, mapping);
        } else {
            runUnshared(id, mapping);
        }
        if (writes) {
            block.barrier();
        }
    }
}

void Team::runAround(const Op& op, Mapping& mapping) {
    const auto runRegion = [&](RegionId region) {
        run(function[region].ops, mapping);
        return mapping(function[region].yields);
    };
    Values operands = mapping(op.operands);
    if (op.code == Opcode::If) {
        mapping.set(op.results, builder.branch(
                                    operands[0], [&] { return runRegion(op.regions[0]); },
                                    [&] { return runRegion(op.regions[1]); }));
        return;
    }
    // An assertion may be what keeps the count small.
    if (followsAssertion) {
        operands[0] = builder.select(agreeOnFailure(), builder.index(0), operands[0]);
    }
    const auto runSteps = [&](ValueId first, ValueId count, const Values& initial) {
        return builder.loop(count, op.order, accumulatorsOf(op, initial), [&](ValueId step, const Values& carried) {
            mapping.set(function[op.body()].parameters, withAxis(carried, builder.add(first, step), false));
            return runRegion(op.body());
        });
    };
    const Values initial = mapping(initialValuesOf(op));
    if (!hasFailed || function.integerOf(operands[0]).value_or(INT64_MAX) <= stepsBetweenChecks) {
        mapping.set(op.results, runSteps(builder.index(0), operands[0], initial));
        return;
    }
    const ValueId length = builder.index(stepsBetweenChecks);
    const ValueId rounds = builder.groups(builder.max(operands[0], builder.index(0)), length);
    const auto runRound = [&](ValueId round, const Values& before) {
        const ValueId first = builder.multiply(round, length);
        const ValueId count = builder.min(builder.subtract(operands[0], first), length);
        Values after = builder.combine(op.reducers, before, runSteps(first, count, startOfPart(builder, op, before)));
        after.push_back(builder.invert(agreeOnFailure()));
        return after;
    };
    mapping.set(op.results, builder.carry(rounds, initial, runRound));
    builder.last().code = Opcode::While;
}

ValueId Team::agreeOnFailure() {
    block.barrier();
    const ValueId seen = builder.load(hasFailed);
    block.barrier();
    return seen;
}

void Team::runShared(OpId id, Mapping& mapping) {
    const Op& loop = function[id];
    const Nest inner = sharedNestAt(function, id, scatters);
    const Values counts = mapping(inner.counts());
    const ValueId size = builder.apply(Opcode::ShiftLeft, {builder.index(1), bits});
    const ValueId last = builder.subtract(builder.subtract(builder.product(counts), builder.index(1)), member);
    const Stride stride = {member, size,
                           builder.add(builder.apply(Opcode::ShiftRight, {last, bits}), builder.index(1))};
    const Values own = attempt(isActive, [&] {
        return reduceOver(builder, stride, loop, [&](ValueId position) {
            mapping.set(inner.indices(), indicesAt(builder, counts, position));
            return inner.run(builder, mapping);
        });
    });
    const Values totals = block.reduce(loop.reducers, own, bits);
    mapping.set(loop.results, builder.combine(loop.reducers, mapping(initialValuesOf(loop)), totals));
}

void Team::runUnshared(OpId id, Mapping& mapping) {
    const Values& results = function[id].results;
    const bool isOnlyForFirst = !analysis::effectsOf(function, id).writes.empty();
    const ValueId runs = isOnlyForFirst ? builder.both(isActive, builder.equal(member, builder.index(0))) : isActive;
    Values values = attempt(runs, [&] {
        clone(builder, id, mapping);
        return mapping(results);
    });
    for (ValueId& value : values) {
        value = isOnlyForFirst ? block.broadcast(value, bits) : value;
    }
    mapping.set(results, values);
}

} // namespace arrayc::gpu
