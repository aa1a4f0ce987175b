#include "analysis/dependence.h"
#include "schedule/legality.h"
#include "schedule/nest.h"
#include "schedule/rewrites.h"
#include "schedule/searches.h"
#include "schedule/totals.h"

namespace arrayc::schedule {

using namespace ir;

namespace {

/// Up to this bound, an array for the iterations of a loop has that constant extent, and may stay in registers.
constexpr int64_t largestConstantRoom = 4096;

/// Turns `for o { before; for i { body }; after }` into `for o { before }; for i { for o { body } }; for o { after }`.
/// Each iteration of the outer loop keeps its own order, so that is legal whenever those are independent.
class Interchange {
public:
    /// `isShort` says whether the inner loop is known to be short enough for a plain sum.
    Interchange(Builder& builder, LoopPair loops, bool isShort)
        : function(builder.function), builder(builder), loops(loops), outer(function[loops.outer]),
          inner(function[loops.inner]), inside(definedInside(function, loops.outer)),
          effects(analysis::effectsOf(function, loops.outer)), isShort(isShort) {
        const std::vector<OpId>& ops = function[outer.body()].ops;
        const auto middle = std::ranges::find(ops, loops.inner);
        before.assign(ops.begin(), middle);
        after.assign(middle + 1, ops.end());
    }

    LoopPair result;

    Values run() {
        checkShape();
        if (!outer.results.empty() && outer.order == inner.order && holdsOnly(function, loops.outer, loops.inner)) {
            return swapReductions();
        }
        allocate();
        const auto needsOwnRun = [&](OpId op) { return !repeats(op) && function[op].code != Opcode::Allocate; };
        if (!totals.empty() || std::ranges::any_of(before, needsOwnRun)) {
            copyOfOuter("prepares for the loop " + inner.plan.name(), {},
                        [&](ValueId index) { return runBefore(index); });
        }
        runSwapped(accumulates ? Order::Independent : Order::Sequential, {},
                   [&](ValueId index, ValueId innerIndex, const Mapping& mapping) {
                       runIteration(index, innerIndex, mapping);
                       return Values{};
                   });
        if (after.empty() && outer.results.empty()) {
            return {};
        }
        return copyOfOuter("finishes after the loop " + inner.plan.name(), accumulatorsOf(outer),
                           [&](ValueId index) { return runAfter(index); });
    }

private:
    [[nodiscard]] bool repeats(OpId op) const {
        return isRepeatable(function[op], inside, effects) || function[op].code == Opcode::Table;
    }

    void checkShape() const {
        if (effects.prints) {
            refuse("the loop {} prints, so its order must stay", quoted(outer));
        }
        const auto isHarmless = [&](OpId op) { return repeats(op) || function[op].code == Opcode::Check; };
        const bool isPerfect =
            after.empty() && outer.results.empty() && inner.results.empty() && std::ranges::all_of(before, isHarmless);
        if (outer.order != Order::Independent && !isPerfect) {
            refuse("the loop {} cannot move inside {}, because {}", quoted(outer), quoted(inner),
                   whyNotIndependent(function, loops.outer));
        }
    }

    /// An array with an element or a part for each iteration of the outer loop.
    ValueId allocateForEach(Element element, Values shape, std::string name, std::string purpose) {
        const int64_t bound = constantBoundOf(function, outer.operands[0]).value_or(INT64_MAX);
        shape.insert(shape.begin(), bound <= largestConstantRoom ? builder.index(bound) : outer.operands[0]);
        if (shape.size() > maximumRank) {
            refuse("this order needs a temporary array of more than {} axes", maximumRank);
        }
        const ValueId array = builder.allocate(element, std::move(shape), std::move(name));
        builder.last().plan.purpose = std::move(purpose);
        return array;
    }

    void expand(const Op& allocation) {
        const ValueId array = allocation.result();
        Values shape;
        for (const ValueId extent : allocation.operands) {
            const std::optional<int64_t> bound = constantBoundOf(function, extent);
            const ValueId same = invariantOf(builder, loops.outer, extent);
            shape.push_back(same || !bound ? same : builder.index(*bound));
        }
        const bool isPlain = !contains(function, loops.outer, [&](const Op& op) {
            return !isAccess(op.code) && !op.operands.empty() && op.operands[0] == array;
        });
        if (allocation.code != Opcode::Allocate || !isPlain || std::ranges::count(shape, ValueId{}) > 0) {
            refuse("each iteration of {} makes {} in a way of its own, so that loop cannot move inside {}",
                   quoted(outer), quoted(function, array), quoted(inner));
        }
        kept.set(array, *expanded
                             .insert(allocateForEach(function.elementOf(array), shape, allocation.text,
                                                     allocation.plan.purpose))
                             .first);
    }

    void allocate() {
        const std::string stage = inner.plan.stage();
        for (const OpId id : before) {
            const Op& op = function[id];
            if (repeats(id)) {
                continue;
            }
            if (definesArray(op.code)) {
                expand(op);
                continue;
            }
            for (const ValueId value : op.results) {
                spilled.set(value, allocateForEach(function.elementOf(value), {}, stage,
                                                   "holds a value for each iteration of " + outer.plan.name()));
            }
        }
        accumulates = inner.order == Order::Independent &&
                      std::ranges::all_of(inner.reducers, [](Reducer reducer) { return !isOfPair(reducer); });
        for (size_t slot = 0; slot < inner.results.size(); ++slot) {
            // Totals in memory are not summed in blocks; wider ones keep a long sum as accurate.
            const Element element = function.elementOf(inner.results[slot]);
            const bool widens = element == Element::F32 && inner.reducers[slot] == Reducer::Add && !isShort;
            totals.push_back(allocateForEach(widens ? Element::F64 : element, {}, stage,
                                             "holds the totals of " + inner.plan.name()));
        }
    }

    /// Appends a loop like the outer one. The accesses in it get its index on each array that has gained an axis.
    Values copyOfOuter(const std::string& purpose, std::span<const Accumulator> accumulators,
                       llvm::function_ref<Values(ValueId)> body) {
        Values results = builder.loop(outer.operands[0], outer.order, accumulators,
                                      [&](ValueId index, const Values&) { return body(index); });
        Op& loop = builder.last();
        loop.span = outer.span;
        loop.plan = outer.plan;
        loop.plan.purpose = loop.plan.purpose.empty() ? purpose : loop.plan.purpose;
        walk(function, loop.body(), [&](OpId id) {
            if (Values& operands = function[id].operands;
                isAccess(function[id].code) && expanded.contains(operands[0])) {
                operands.insert(operands.begin() + 1, function.indexOf(loop));
            }
        });
        return results;
    }

    /// The values of `before` for one iteration. Only the `first` time does it all run.
    Mapping replay(ValueId index, bool first) {
        Mapping mapping = kept;
        mapping.set(function.indexOf(outer), index);
        for (const OpId id : before) {
            // A check goes with the loads that it guards: a loop that holds nothing else counts as dead.
            if (repeats(id) || function[id].code == Opcode::Check || (first && !definesArray(function[id].code))) {
                clone(builder, id, mapping);
            }
            for (const ValueId value : function[id].results) {
                if (spilled.contains(value) && first) {
                    builder.store(spilled(value), {index}, mapping(value));
                } else if (spilled.contains(value)) {
                    mapping.set(value, builder.load(spilled(value), {index}));
                }
            }
        }
        return mapping;
    }

    void storeTotals(ValueId index, const Values& values, bool combines) {
        for (size_t slot = 0; slot < totals.size(); ++slot) {
            builder.write(combines ? std::optional(inner.reducers[slot]) : std::nullopt, totals[slot], {index},
                          builder.convert(values[slot], function.elementOf(totals[slot])));
        }
    }

    Values loadTotals(ValueId index) {
        Values values;
        for (size_t slot = 0; slot < totals.size(); ++slot) {
            values.push_back(
                builder.convert(builder.load(totals[slot], {index}), function.elementOf(inner.results[slot])));
        }
        return values;
    }

    Values runBefore(ValueId index) {
        storeTotals(index, replay(index, true)(initialValuesOf(inner)), false);
        return {};
    }

    void runIteration(ValueId index, ValueId innerIndex, const Mapping& mapping) {
        const Values sofar = accumulates ? mapping(initialValuesOf(inner)) : loadTotals(index);
        const Values terms = cloneIteration(builder, inner, innerIndex, sofar, mapping);
        if (searchesInOrderAfresh(builder, loops.inner)) {
            const ValueId isFirst = builder.equal(innerIndex, builder.index(0));
            storeTotals(index, combineInOrder(builder, inner.reducers[0], isFirst, sofar, terms), false);
            return;
        }
        storeTotals(index, accumulates ? terms : builder.combine(inner.reducers, sofar, terms), accumulates);
    }

    /// Appends the inner loop, around a copy of the outer one in which `iteration` runs. A count that varies, as that
    /// of the last tile does, gives way to its bound and a test.
    Values runSwapped(Order order, std::span<const Accumulator> accumulators,
                      llvm::function_ref<Values(ValueId, ValueId, const Mapping&)> iteration) {
        const ValueId count = invariantOf(builder, loops.outer, inner.operands[0]);
        const std::optional<int64_t> bound = constantBoundOf(function, inner.operands[0]);
        if (!count && !bound) {
            refuse("the range of the loop {} depends on {}", quoted(inner), quoted(outer));
        }
        const Values identities = accumulators.empty() ? Values{} : initialValuesOf(inner);
        const auto step = [&](ValueId index, ValueId innerIndex) {
            // Reductions have no loop before them to make the checks.
            const Mapping mapping = replay(index, !accumulators.empty());
            const auto run = [&] { return iteration(index, innerIndex, mapping); };
            return count ? run() : builder.branch(builder.less(innerIndex, mapping(inner.operands[0])), run, [&] {
                return Values(identities);
            });
        };
        Values results =
            builder.loop(count ? count : builder.index(bound.value_or(0)), order, accumulators,
                         [&](ValueId innerIndex, const Values&) {
                             Values parts = copyOfOuter(
                                 "", accumulators.empty() ? std::vector<Accumulator>{} : accumulatorsOf(inner),
                                 [&](ValueId index) { return step(index, innerIndex); });
                             result.inner = function[builder.region].ops.back();
                             return parts;
                         });
        result.outer = function[builder.region].ops.back();
        builder.last().plan = inner.plan;
        builder.last().span = inner.span;
        return results;
    }

    /// Two loops of one reduction need no memory.
    Values swapReductions() {
        return runSwapped(Order::Independent, accumulatorsOf(outer),
                          [&](ValueId, ValueId innerIndex, const Mapping& mapping) {
                              return cloneIteration(builder, inner, innerIndex, initialValuesOf(inner), mapping);
                          });
    }

    Values runAfter(ValueId index) {
        Mapping mapping = replay(index, false);
        mapping.set(inner.results, loadTotals(index));
        for (const OpId id : after) {
            clone(builder, id, mapping);
        }
        return mapping(function[outer.body()].yields);
    }

    Function& function;
    Builder& builder;
    LoopPair loops;
    const Op& outer;
    const Op& inner;
    ValueSet inside;
    analysis::Effects effects;
    bool isShort;
    std::vector<OpId> before;
    std::vector<OpId> after;
    /// The arrays of `before`, and those with one more axis that replace them.
    Mapping kept;
    ValueSet expanded;
    /// The values of `before` that cannot be computed again, and the arrays that hold them.
    Mapping spilled;
    /// An array for each result of the inner loop.
    Values totals;
    /// Whether the totals can be updated in any order.
    bool accumulates = false;
};

/// Where the old outer loop was sequential, no two iterations of the new one may touch an element that one writes.
void checkNewOrder(Function& function, LoopPair loops) {
    analysis::Symbolic symbolic(function, analysis::Arithmetic::Ideal);
    const analysis::Footprint footprint(symbolic, analysis::Facts(symbolic), loops.outer);
    for (const auto& [array, accesses] : footprint.accesses) {
        if (!footprint.owns(array)) {
            refuse("the loop {} cannot move inside {}, because that would reorder the uses of an element of {}",
                   quoted(function[loops.inner]), quoted(function[loops.outer]), quoted(function, array));
        }
    }
    function[loops.outer].order = Order::Independent;
}

} // namespace

LoopPair interchange(Function& function, LoopPair loops) {
    if (placeOf(function, loops.inner).around.back() != loops.outer) {
        refuse("a condition stands between the loops {} and {}", quoted(function[loops.outer]),
               quoted(function[loops.inner]));
    }
    for (const OpId loop : {loops.outer, loops.inner}) {
        if (function[loop].code == Opcode::While) {
            refuse("the loop {} cannot be changed, because {}", quoted(function[loop]),
                   whyNotIndependent(function, loop));
        }
    }
    shareTotals(function, loops);
    const bool isShort = isShortSum(function, loops.inner);
    LoopPair result;
    replace(function, loops.outer, [&](Builder& builder) {
        Interchange interchange(builder, loops, isShort);
        Values results = interchange.run();
        result = interchange.result;
        return results;
    });
    if (function[loops.outer].order != Order::Independent) {
        checkNewOrder(function, result);
    }
    return result;
}

} // namespace arrayc::schedule
