#include "analysis/effects.h"
#include "analysis/prover.h"
#include "ir/loops.h"
#include "passes/passes.h"

namespace arrayc::passes {

using namespace ir;
using analysis::Facts;

namespace {

/// Moves what it can out of one loop or `Build`. Whatever could fail or fault is guarded by whether the loop runs.
class Hoister {
public:
    Hoister(Builder& builder, OpId id, const Facts& facts)
        : function(builder.function), builder(builder), loop(function[id]), facts(facts),
          inside(definedInside(function, id)), effects(analysis::effectsOf(function, id)) {
        runs = builder.truth(true);
        for (const ValueId count : countsOf(loop)) {
            if (!facts.provesAtMost(builder.index(1), count)) {
                runs = builder.both(runs, builder.less(builder.index(0), count));
            }
        }
    }

    void run() {
        for (const OpId id : std::exchange(function[loop.body()].ops, {})) {
            builder.span = function[id].span;
            if (move(id)) {
                remarkOn(function[id]);
            } else {
                function[loop.body()].ops.push_back(id);
                pastCheck = pastCheck || function[id].code == Opcode::Check;
            }
        }
    }

private:
    [[nodiscard]] bool isInvariant(ValueId value) const { return !inside.contains(value); }

    /// Single instructions, most of them index arithmetic, are not worth a remark.
    void remarkOn(const Op& op) {
        const std::string what = op.code == Opcode::Check                               ? "a check"
                                 : op.code == Opcode::Build                             ? "the array " + op.plan.stage()
                                 : isLoop(op.code)                                      ? "the loop " + op.plan.name()
                                 : op.code == Opcode::Call || op.code == Opcode::Extern ? "the call of " + op.text
                                 : op.code == Opcode::Divide                            ? "a division"
                                 : op.code == Opcode::Sqrt                              ? "a square root"
                                                                                        : "";
        if (!what.empty()) {
            function.remarks.push_back({Remark::Kind::Hoisted, op.span, loop.plan.name(), what});
        }
    }

    bool move(OpId id) {
        Op& op = function[id];
        if (op.code == Opcode::Check) {
            return !effects.prints && isInvariant(op.operands[0]) && moveCheck(op);
        }
        const bool movable = isPure(op.code) || op.code == Opcode::Table || op.code == Opcode::Load ||
                             op.code == Opcode::Extern || !op.regions.empty();
        if (!movable ||
            !std::ranges::all_of(freeValues(function, id), [&](ValueId value) { return isInvariant(value); })) {
            return false;
        }
        const analysis::Effects own = analysis::effectsOf(function, id);
        if (own.observable() || own.conflictsWith(effects) || contains(function, id, Opcode::Detach)) {
            return false;
        }
        const bool safe =
            isPure(op.code) || op.code == Opcode::Table || (op.code == Opcode::Load && facts.provesPlainlyInBounds(op));
        // A check that stays in the loop may be what makes a later operation safe.
        if (!safe && pastCheck) {
            return false;
        }
        for (const ValueId result : op.results) {
            inside.erase(result);
        }
        if (!safe && op.code == Opcode::Build) {
            op.operands[0] = builder.select(runs, op.operands[0], builder.index(0));
        } else if (!safe && runs != builder.truth(true)) {
            appendGuarded(id);
            return true;
        }
        function[builder.region].ops.push_back(id);
        return true;
    }

    /// The branch takes over the operation's results.
    void appendGuarded(OpId id) {
        const OpId guard = builder.openBranch(runs);
        Op& branch = function[guard];
        branch.results = std::exchange(function[id].results, {});
        function[branch.regions[0]].ops = {id};
        for (const ValueId result : branch.results) {
            function[result].definition = guard;
            function[branch.regions[0]].yields.push_back(function.addResult(id, function.typeOf(result)));
            function[branch.regions[1]].yields.push_back(function.constant(function.typeOf(result), 0));
        }
    }

    bool moveCheck(const Op& check) {
        Op moved = check;
        if (std::ranges::all_of(check.operands, [&](ValueId value) { return isInvariant(value); })) {
            moved.operands[0] = builder.both(check.operands[0], runs);
            builder.append(std::move(moved));
            return true;
        }
        const Op* range = function.definedBy(check.operands[1], Opcode::InRange);
        if (loop.code != Opcode::Loop || range == nullptr || !isInvariant(range->operands[1]) ||
            !strideOf(range->operands[0]) ||
            !std::ranges::all_of(std::span(check.operands).subspan(2),
                                 [&](ValueId number) { return static_cast<bool>(strideOf(number)); })) {
            return false;
        }
        // An affine index is in range throughout if it is at both ends. Once it has moved by more than the extent it
        // is out of range for certain, and stopping there keeps it from wrapping around.
        const ValueId negatable = builder.max(strideOf(range->operands[0]), builder.index(-INT64_MAX));
        const ValueId stride = builder.max(builder.apply(Opcode::Abs, {negatable}), builder.index(1));
        const ValueId reach = builder.floorDivide(range->operands[1], stride);
        const ValueId last =
            builder.add(builder.min(builder.subtract(loop.operands[0], builder.index(2)), reach), builder.index(1));
        for (const ValueId iteration : {builder.index(0), last}) {
            Mapping mapping;
            mapping.set(function.indexOf(loop), iteration);
            moved.operands[0] = builder.both(check.operands[0], runs);
            for (size_t position = 1; position < check.operands.size(); ++position) {
                moved.operands[position] = evaluate(check.operands[position], mapping);
            }
            builder.append(moved);
        }
        return true;
    }

    /// By how much the value grows in each iteration, modulo 2^64; none if it is not affine.
    ValueId strideOf(ValueId value) {
        if (isInvariant(value) || value == function.indexOf(loop)) {
            return builder.index(isInvariant(value) ? 0 : 1);
        }
        if (const auto found = strides.find(value); found != strides.end()) {
            return found->second;
        }
        const Op* op = function.definitionOf(value);
        ValueId stride;
        if (op != nullptr && isPolynomial(op->code) && function.elementOf(value) == Element::I64) {
            const ValueId left = strideOf(op->operands[0]);
            const ValueId right = strideOf(op->operands[1]);
            if (left && right && op->code != Opcode::Multiply) {
                stride = builder.apply(op->code, {left, right});
            } else if (left && right && (isInvariant(op->operands[0]) || isInvariant(op->operands[1]))) {
                stride = isInvariant(op->operands[0]) ? builder.multiply(op->operands[0], right)
                                                      : builder.multiply(left, op->operands[1]);
            }
        }
        return strides[value] = stride;
    }

    ValueId evaluate(ValueId value, Mapping& mapping) {
        if (isInvariant(value) || mapping.contains(value)) {
            return mapping(value);
        }
        const Op& op = *function.definitionOf(value);
        mapping.set(value,
                    builder.apply(op.code, {evaluate(op.operands[0], mapping), evaluate(op.operands[1], mapping)}));
        return mapping(value);
    }

    Function& function;
    Builder& builder;
    const Op& loop;
    const Facts& facts;
    ValueSet inside;
    analysis::Effects effects;
    ValueId runs;
    bool pastCheck = false;
    std::unordered_map<ValueId, ValueId> strides;
};

void hoistRegion(Function& function, RegionId region, Facts facts) {
    for (const OpId id : std::exchange(function[region].ops, {})) {
        const Op& op = function[id];
        for (const RegionId nested : op.regions) {
            hoistRegion(function, nested, facts.inside(op, nested));
        }
        if ((isLoop(op.code) || op.code == Opcode::Build) && op.plan.hold != Hold::Untouched) {
            Builder builder(function, region, op.span);
            Hoister(builder, id, facts).run();
        }
        function[region].ops.push_back(id);
        facts.pass(op);
    }
}

} // namespace

void hoist(Function& function) {
    analysis::Symbolic symbolic(function, analysis::Arithmetic::Wrapping);
    hoistRegion(function, Function::body, Facts(symbolic));
}

} // namespace arrayc::passes
