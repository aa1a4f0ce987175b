#include "lower/widener.h"

#include "analysis/cost.h"

#include <llvm/Support/SaveAndRestore.h>

namespace arrayc::lower {

using namespace ir;
using Kind = analysis::Variation::Kind;

namespace {

/// An arm up to this cost runs without asking whether a lane needs it, which would cost about as much.
constexpr double largestUnguardedArm = 6;

/// A contiguous read touches only the lanes of its mask, even if there are none. A division, which may trap, costs
/// more.
bool runsUnguarded(const Function& function, const analysis::Variation& variation, Target target, RegionId arm) {
    const auto isHarmless = [&](OpId id) {
        const Op& op = function[id];
        return isPure(op.code) || (op.code == Opcode::Read && variation.isUniform(op.operands[0]) &&
                                   variation.strideOf(op.operands[1]) == 1 &&
                                   target.masksAccesses(bytesOf(function.elementOf(op.result()))));
    };
    double cost = 0;
    for (const OpId id : function[arm].ops) {
        const Op& op = function[id];
        const bool findsOffset = isPolynomial(op.code) && variation[op.result()] != Kind::Varying;
        cost += findsOffset ? 0 : analysis::costOf(function, id);
    }
    return cost <= largestUnguardedArm && std::ranges::all_of(function[arm].ops, isHarmless);
}

} // namespace

Widener::Widener(Builder& builder, const analysis::Variation& variation, Target target, int lanes)
    : function(builder.function), builder(builder), variation(variation), target(target), lanes(lanes) {}

Values Widener::step(const Op& loop, ValueId first, ValueId active) {
    mask = active;
    index = function.indexOf(loop);
    values.set(index, first);
    strides[index] = builder.index(1);
    addRegion(loop.body());
    Values yields;
    for (const ValueId yielded : function[loop.body()].yields) {
        yields.push_back(vectorOf(yielded));
    }
    return yields;
}

void Widener::stream(std::vector<OpId> writes, ValueId condition) {
    streamedWrites = std::move(writes);
    streams = condition;
}

ValueId Widener::broadcast(ValueId value) {
    return builder.produce({.code = Opcode::Broadcast, .operands = {value}}, widened(value));
}

ValueId Widener::firstLanes(ValueId count) {
    const ValueId few = builder.convert(builder.min(count, builder.index(lanes)), Element::I32);
    const ValueId numbers = builder.produce({.code = Opcode::LaneNumbers}, widened(few));
    return builder.less(numbers, broadcast(few));
}

ValueId Widener::vectorOf(ValueId value) {
    if (variation[value] != Kind::Linear) {
        return variation.isUniform(value) ? broadcast(values(value)) : values(value);
    }
    const ValueId numbers = builder.produce({.code = Opcode::LaneNumbers}, widened(value));
    const ValueId offsets = builder.multiply(numbers, broadcast(strides.at(value)));
    return builder.add(broadcast(values(value)), offsets);
}

ValueId Widener::inFormOf(ValueId like, ValueId value) {
    return variation.isUniform(like) ? values(value) : vectorOf(value);
}

ValueId Widener::strideOf(ValueId value) {
    return variation[value] == Kind::Linear ? strides.at(value) : builder.index(0);
}

ValueId Widener::anyLane(ValueId vector) {
    return builder.produce({.code = Opcode::AnyLane, .operands = {vector}}, Type::scalar(Element::Bool));
}

void Widener::addRegion(RegionId region) {
    for (const OpId op : function[region].ops) {
        builder.span = function[op].span;
        add(op);
    }
}

void Widener::add(OpId id) {
    const Op& op = function[id];
    if (op.code == Opcode::If) {
        variation.diverges(op) ? addDivergentBranch(op) : addUniformBranch(op);
    } else if (isLoop(op.code)) {
        variation.diverges(op) ? addDivergentLoop(op) : addUniformLoop(op);
    } else if (op.code == Opcode::Allocate) {
        addArray(op);
    } else if (op.code != Opcode::Trace &&
               std::ranges::all_of(op.operands, [&](ValueId value) { return variation.isUniform(value); })) {
        clone(builder, id, values);
    } else if (op.code == Opcode::Read || op.code == Opcode::Write) {
        addAccess(id);
    } else if (op.code == Opcode::Check || op.code == Opcode::Extern || op.code == Opcode::Trace) {
        addGuarded(op);
    } else if (op.code == Opcode::Less && op.operands[0] == index && variation.isUniform(op.operands[1])) {
        // In 32 bits, this takes half the instructions.
        const ValueId limit = builder.max(values(op.operands[1]), values(index));
        values.set(op.result(), firstLanes(builder.subtract(limit, values(index))));
    } else if (variation[op.result()] == Kind::Linear) {
        addLinear(op);
    } else {
        Op wide = {.code = op.code, .exact = op.exact, .text = op.text};
        for (const ValueId operand : op.operands) {
            wide.operands.push_back(vectorOf(operand));
        }
        values.set(op.result(), builder.produce(std::move(wide), widened(op.result())));
    }
}

void Widener::addLinear(const Op& op) {
    const auto factor = [&](ValueId value) {
        return op.code == Opcode::Multiply && variation.isUniform(value) ? values(value) : strideOf(value);
    };
    strides[op.result()] = builder.apply(op.code, {factor(op.operands[0]), factor(op.operands[1])});
    values.set(op.result(), builder.apply(op.code, values(op.operands)));
}

// The lanes' arrays are interleaved, so that lanes which use the same element make a contiguous access.
void Widener::addArray(const Op& op) {
    Values factors = values(op.operands);
    factors.push_back(builder.index(lanes));
    values.set(op.result(), builder.allocate(function.elementOf(op.result()), {builder.product(factors)}, op.text));
}

std::array<ValueId, 2> Widener::offsetAndStrideOf(const Op& access) {
    const ValueId offset = access.operands[1];
    if (variation.isUniform(access.operands[0])) {
        return {values(offset), strideOf(offset)};
    }
    const ValueId width = builder.index(lanes);
    if (variation[offset] == Kind::Varying) {
        const ValueId numbers = builder.produce({.code = Opcode::LaneNumbers}, widened(offset));
        return {builder.add(builder.multiply(values(offset), broadcast(width)), numbers), builder.index(0)};
    }
    return {builder.multiply(values(offset), width),
            builder.add(builder.multiply(strideOf(offset), width), builder.index(1))};
}

void Widener::addAccess(OpId id) {
    const Op& op = function[id];
    const auto [offset, stride] = offsetAndStrideOf(op);
    Op access = {.code = op.code, .operands = {values(op.operands[0]), offset, stride, mask}};
    if (op.code == Opcode::Read) {
        values.set(op.result(), builder.produce(std::move(access), widened(op.result())));
        return;
    }
    access.operands.push_back(vectorOf(op.operands.back()));
    const auto write = [&](bool streamed) {
        access.streamed = streamed;
        builder.append(access);
        return Values{};
    };
    if (std::ranges::count(streamedWrites, id) > 0) {
        builder.branch(streams, [&] { return write(true); }, [&] { return write(false); });
    } else {
        write(false);
    }
}

/// An operation whose first operand says in which lanes it is to run.
void Widener::addGuarded(const Op& op) {
    Op wide = {.code = op.code, .span = op.span, .status = op.status, .text = op.text};
    for (const ValueId operand : op.operands) {
        wide.operands.push_back(vectorOf(operand));
    }
    wide.operands[0] = builder.both(wide.operands[0], mask);
    const OpId added = builder.append(std::move(wide));
    for (const ValueId result : op.results) {
        values.set(result, function.addResult(added, widened(result)));
    }
}

void Widener::addUniformBranch(const Op& op) {
    const auto arm = [&](RegionId region) {
        addRegion(region);
        Values yields;
        for (const ValueId result : op.results) {
            yields.push_back(inFormOf(result, function[region].yields[yields.size()]));
        }
        return yields;
    };
    values.set(
        op.results,
        builder.branch(values(op.operands[0]), [&] { return arm(op.regions[0]); }, [&] { return arm(op.regions[1]); }));
}

// The cheaper arm goes first, so that blending happens inside the other one, which is usually the rare one.
void Widener::addDivergentBranch(const Op& op) {
    const ValueId condition = vectorOf(op.operands[0]);
    const std::array taken = {condition, builder.invert(condition)};
    const size_t first = analysis::costOf(function, op.regions[0]) < analysis::costOf(function, op.regions[1]) ? 0 : 1;
    const Values early = addArm(op.regions[first], taken[first], {});
    values.set(op.results, addArm(op.regions[1 - first], taken[1 - first], early));
}

/// Gives what the arm yields in the lanes that take it, and `otherwise`, if there is one, in the others.
Values Widener::addArm(RegionId arm, ValueId taken, const Values& otherwise) {
    const llvm::SaveAndRestore inArm(mask, builder.both(mask, taken));
    const auto run = [&] {
        addRegion(arm);
        Values yields;
        for (const ValueId yielded : function[arm].yields) {
            const ValueId vector = vectorOf(yielded);
            yields.push_back(otherwise.empty() ? vector : builder.select(taken, vector, otherwise[yields.size()]));
        }
        return yields;
    };
    if (runsUnguarded(function, variation, target, arm)) {
        return run();
    }
    return builder.branch(anyLane(mask), run, [&] {
        Values skipped = otherwise;
        for (size_t slot = skipped.size(); slot < function[arm].yields.size(); ++slot) {
            skipped.push_back(function.constant(widened(function[arm].yields[slot]), 0));
        }
        return skipped;
    });
}

void Widener::addUniformLoop(const Op& op) {
    const Region& body = function[op.body()];
    Values initial;
    for (size_t position = 1; position < op.operands.size(); ++position) {
        initial.push_back(inFormOf(body.parameters[position], op.operands[position]));
    }
    const OpId loop = builder.openLoop(op.code, values(op.operands[0]), Order::Sequential);
    values.set(body.parameters[0], function.indexOf(function[loop]));
    for (size_t slot = 0; slot < initial.size(); ++slot) {
        values.set(body.parameters[slot + 1], addAccumulator(function, loop, {.initial = initial[slot]}));
    }
    builder.within(function[loop].body(), [&] {
        addRegion(op.body());
        for (size_t slot = 0; slot < body.yields.size(); ++slot) {
            const ValueId yielded = body.yields[slot];
            const ValueId next = slot < initial.size() ? inFormOf(body.parameters[slot + 1], yielded) : values(yielded);
            function[builder.region].yields.push_back(next);
        }
    });
    values.set(op.results, function[loop].results);
}

// Runs until no lane is left. The carried values of a lane that has left go on changing, unused; each result is kept
// apart, as it was in that lane's last iteration, and costs nothing if it is dead.
void Widener::addDivergentLoop(const Op& op) {
    const Region& body = function[op.body()];
    const size_t slots = op.results.size();
    const ValueId count = op.operands[0];
    const auto hasIteration = [&](ValueId iteration) {
        return variation.isUniform(count) ? broadcast(builder.truth(true))
                                          : builder.less(broadcast(iteration), vectorOf(count));
    };
    // The new loop's state is the carried values, then the results, and last the lanes that are still active.
    Values initial;
    for (size_t slot = 0; slot < slots; ++slot) {
        initial.push_back(inFormOf(body.parameters[slot + 1], op.operands[slot + 1]));
    }
    for (size_t slot = 0; slot < slots; ++slot) {
        initial.push_back(vectorOf(op.operands[slot + 1]));
    }
    initial.push_back(builder.both(mask, hasIteration(builder.index(0))));
    const ValueId limit = variation.isUniform(count)
                              ? values(count)
                              : builder.select(anyLane(initial.back()), builder.index(INT64_MAX), builder.index(0));
    const OpId loop = builder.openLoop(Opcode::While, limit, Order::Sequential);
    Values state;
    for (const ValueId value : initial) {
        state.push_back(addAccumulator(function, loop, {.initial = value}));
    }
    const ValueId iteration = function.indexOf(function[loop]);
    values.set(body.parameters[0], iteration);
    values.set(std::span(body.parameters).subspan(1), state);
    const llvm::SaveAndRestore inLoop(mask, state.back());
    builder.within(function[loop].body(), [&] {
        addRegion(op.body());
        Values next;
        for (size_t slot = 0; slot < slots; ++slot) {
            next.push_back(inFormOf(body.parameters[slot + 1], body.yields[slot]));
        }
        for (size_t slot = 0; slot < slots; ++slot) {
            next.push_back(builder.select(mask, vectorOf(body.yields[slot]), state[slots + slot]));
        }
        const ValueId staying = op.code == Opcode::While ? builder.both(mask, vectorOf(body.yields.back())) : mask;
        next.push_back(builder.both(staying, hasIteration(builder.add(iteration, builder.index(1)))));
        next.push_back(anyLane(next.back()));
        function[builder.region].yields = next;
    });
    values.set(op.results, std::span(function[loop].results).subspan(slots));
}

} // namespace arrayc::lower
