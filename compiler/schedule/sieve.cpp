// A loop that must keep its order cannot run in lanes. But where its iterations do nothing unless they pass a costly
// test, as with the neighbours of a particle, the test can. Only those that pass then run, one by one and in order.

#include "analysis/cost.h"
#include "schedule/nest.h"
#include "schedule/schedule.h"

#include <ranges>

namespace arrayc::schedule {

using namespace ir;

namespace {

/// One bit of a word for each.
constexpr int64_t iterationsInBlock = 64;
/// Ranges are often short. With 19 neighbours in each, on Zen 3, twice as many lanes took 15% longer.
constexpr int64_t bytesInStep = 32;
/// Keeping the bits and going through them costs about half of this.
constexpr double leastCostOfTest = 20;

/// The body up to its last operation, which is the branch.
std::span<const OpId> testOf(const Function& function, const Op& loop) {
    const std::vector<OpId>& ops = function[loop.body()].ops;
    return std::span(ops).first(ops.size() - 1);
}

/// Whether the body ends with a branch that changes nothing unless it is taken.
bool endsInFilter(const Function& function, const Op& loop) {
    const Region& body = function[loop.body()];
    const Op& branch = function[body.ops.back()];
    if (branch.code != Opcode::If || !function[branch.regions[1]].ops.empty()) {
        return false;
    }
    Mapping skipped;
    skipped.set(branch.results, function[branch.regions[1]].yields);
    return std::ranges::equal(skipped(body.yields), std::span(body.parameters).subspan(1)) &&
           std::ranges::all_of(loop.reducers, [](Reducer reducer) { return reducer == Reducer::Carried; });
}

class Siever {
public:
    Siever(Builder& builder, const Op& loop) : function(builder.function), builder(builder), loop(loop) {
        for (const OpId id : testOf(function, loop)) {
            const Op& op = function[id];
            isWide = isWide || (op.code == Opcode::Load && bytesOf(function.elementOf(op.result())) == 8);
        }
    }

    Values run() {
        const ValueId size = builder.index(iterationsInBlock);
        Values results = builder.carry(
            builder.groups(loop.operands[0], size), initialValuesOf(loop), [&](ValueId block, const Values& carried) {
                const ValueId first = builder.exactly(Opcode::Multiply, block, size);
                const ValueId count = builder.min(builder.subtract(loop.operands[0], first), size);
                return runChosen(first, choose(first, count), carried);
            });
        builder.last().plan = helperPlan(loop.plan, "goes through blocks of iterations");
        return results;
    }

private:
    /// A bit for each iteration that may pass. The last step overlaps the one before, so that none needs a mask.
    ValueId choose(ValueId first, ValueId count) {
        const ValueId lanes = builder.index(bytesInStep / (isWide ? 8 : 4));
        const ValueId zero = builder.index(0);
        const ValueId one = builder.index(1);
        const ValueId areFew = builder.less(count, lanes);
        const ValueId all = builder.subtract(builder.apply(Opcode::ShiftLeft, {one, count}), one);
        const ValueId steps = builder.select(areFew, zero, builder.groups(count, lanes));
        const Values bits =
            builder.carry(steps, {builder.select(areFew, all, zero)}, [&](ValueId step, const Values& sofar) {
                const ValueId start = builder.min(builder.multiply(step, lanes), builder.subtract(count, lanes));
                const ValueId passed = test(builder.exactly(Opcode::Add, first, start), lanes);
                return Values{builder.either(sofar[0], builder.apply(Opcode::ShiftLeft, {passed, start}))};
            });
        builder.last().plan = helperPlan(loop.plan, "collects the iterations of a block that pass its test");
        return bits[0];
    }

    ValueId test(ValueId first, ValueId lanes) {
        const Type word = Type::scalar(isWide ? Element::I64 : Element::I32);
        const std::array bits = {Accumulator{Reducer::Or, builder.number(word, 0)}};
        const Values passed = builder.loop(lanes, Order::Independent, bits, [&](ValueId lane, const Values&) {
            Mapping mapping;
            mapping.set(function.indexOf(loop), builder.exactly(Opcode::Add, first, lane));
            for (const OpId id : testOf(function, loop)) {
                clone(builder, id, mapping);
            }
            const ValueId passes = mapping(function[function[loop.body()].ops.back()].operands[0]);
            const ValueId bit =
                builder.apply(Opcode::ShiftLeft, {builder.number(word, 1), builder.convert(lane, word.element)});
            return Values{builder.select(passes, bit, builder.number(word, 0))};
        });
        Plan& plan = builder.last().plan = helperPlan(loop.plan, "tests some iterations at once");
        plan.vectorized = true;
        plan.lanes = static_cast<int>(function.integerOf(lanes).value_or(0));
        return builder.convert(passed[0], Element::I64);
    }

    Values runChosen(ValueId first, ValueId bits, Values state) {
        state.push_back(bits);
        Values results = builder.carry(builder.apply(Opcode::Popcount, {bits}), state, [&](ValueId, Values sofar) {
            const ValueId left = sofar.back();
            sofar.pop_back();
            const ValueId less = builder.subtract(left, builder.index(1));
            const ValueId lowest = builder.apply(Opcode::Popcount, {builder.both(less, builder.invert(left))});
            Values next = cloneIteration(builder, loop, builder.exactly(Opcode::Add, first, lowest), sofar);
            next.push_back(builder.both(left, less));
            return next;
        });
        builder.last().plan = loop.plan;
        results.pop_back();
        return results;
    }

    Function& function;
    Builder& builder;
    const Op& loop;
    /// Whether the test reads elements of 8 bytes.
    bool isWide = false;
};

} // namespace

bool suitsSieve(const Function& function, OpId id) {
    const Op& loop = function[id];
    if (loop.code != Opcode::Loop || loop.order != Order::Sequential || loop.plan.serial || loop.plan.unroll > 1 ||
        function.traces || function[loop.body()].ops.empty() || !endsInFilter(function, loop)) {
        return false;
    }
    const ValueSet changed = analysis::effectsOf(function, id).writes;
    const std::span carried = std::span(function[loop.body()].parameters).subspan(1);
    const auto isCarried = [&](ValueId value) { return std::ranges::count(carried, value) > 0; };
    double cost = 0;
    for (const OpId each : testOf(function, loop)) {
        const Op& op = function[each];
        const bool canRunEarly = isPure(op.code) || (op.code == Opcode::Load && !changed.contains(op.operands[0])) ||
                                 (op.code == Opcode::Check && op.status != Status::Assert);
        if (!canRunEarly || std::ranges::any_of(op.operands, isCarried)) {
            return false;
        }
        cost += analysis::costOf(function, each);
    }
    // Nearly every iteration passes a test such as `j != i`.
    const ValueId condition = function[function[loop.body()].ops.back()].operands[0];
    return cost >= leastCostOfTest && !isCarried(condition) &&
           function.definedBy(condition, Opcode::NotEqual) == nullptr &&
           constantBoundOf(function, loop.operands[0]).value_or(INT64_MAX) >= iterationsInBlock;
}

void sieveLoops(Function& function) {
    rewriteOutermost(function, Function::body, [&](Builder& builder, OpId id) -> std::optional<Values> {
        if (function[id].plan.vectorized) {
            return keepWhole(builder, id);
        }
        return suitsSieve(function, id) ? std::optional(Siever(builder, function[id]).run()) : std::nullopt;
    });
}

} // namespace arrayc::schedule
