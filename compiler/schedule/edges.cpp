// Clamps, wraps and tests of an index matter only near the ends of a loop. Between them its accesses are contiguous.

#include "analysis/polynomial.h"
#include "analysis/typical.h"
#include "analysis/variation.h"
#include "schedule/bounds.h"
#include "schedule/nest.h"
#include "schedule/schedule.h"

namespace arrayc::schedule {

using namespace ir;
using analysis::Variation;

namespace {

/// Each split loop has four copies, and each costs an analysis of the whole function.
constexpr size_t largestLoop = 600;
constexpr size_t largestFunction = 20'000;
/// A loop that is known to be as short is a tile, which gains more from its constant count.
constexpr int64_t longestTile = 256;
/// Between numbers below this, and with such strides, nothing wraps in any number of iterations that can be run.
constexpr int64_t largestStart = int64_t{1} << 60;
constexpr int64_t largestStride = 1024;
/// An edge of fewer iterations runs as scalar code, since a step that gathers costs as much as eight of them.
constexpr int lanesAtEdge = 8;

bool isChoice(const Function& function, const Op& op) {
    using enum Opcode;
    constexpr std::array choices = {Min, Max, Modulo, Less, LessEqual, Equal, NotEqual, InRange};
    return std::ranges::count(choices, op.code) > 0 && function.elementOf(op.operands[0]) == Element::I64;
}

bool hasEdges(const Function& function, OpId id) {
    const Op& loop = function[id];
    if (function.opCount() > largestFunction || loop.order != Order::Independent ||
        constantBoundOf(function, loop.operands[0]).value_or(INT64_MAX) <= longestTile ||
        sizeOf(function, id) > largestLoop) {
        return false;
    }
    const Variation variation(function, id);
    const auto moves = [&](ValueId value) { return variation[value] == Variation::Kind::Linear; };
    const auto hasOwnCounts = [&](const Op& op) { return isLoop(op.code) && !variation.isUniform(op.operands[0]); };
    const auto decides = [&](const Op& op) {
        return isChoice(function, op) && std::ranges::any_of(op.operands, moves);
    };
    return contains(function, id, decides) && !contains(function, id, hasOwnCounts);
}

/// Changes a loop so that each choice on its index goes the usual way, and appends code that finds the iterations for
/// which that is right.
class Interior {
public:
    Interior(Builder& builder, OpId loop, analysis::Typical& typical)
        : begin(builder.index(0)), end(builder.function[loop].operands[0]), function(builder.function),
          builder(builder), count(end), variation(function, loop), typical(typical),
          startOf(boundsInFirstIteration(builder, loop)), loop(loop) {}

    void narrow() {
        strides[function.indexOf(function[loop])] = 1;
        typical.startLoopsIn(loop);
        walk(function, function[loop].body(), [&](OpId id) { visit(function[id]); });
        begin = builder.min(begin, count);
        end = builder.max(end, begin);
    }

    ValueId begin;
    ValueId end;

private:
    [[nodiscard]] std::optional<int64_t> strideOf(ValueId value) const {
        return strides.contains(value)      ? strides.at(value)
               : variation.isUniform(value) ? std::optional(0)
                                            : std::nullopt;
    }

    void visit(Op& op) {
        if (!isPure(op.code) || variation.isUniform(op.result())) {
            return;
        }
        if (op.code == Opcode::Select && decided.contains(op.operands[0])) {
            pass(op, op.operands[decided.at(op.operands[0]) ? 1 : 2]);
        } else if (isChoice(function, op) && isFollowed(op.operands[0]) && isFollowed(op.operands[1]) &&
                   strideOf(op.operands[0]) != strideOf(op.operands[1])) {
            resolve(op);
        }
        if (isPolynomial(op.code) && function.elementOf(op.result()) == Element::I64) {
            follow(op);
        }
    }

    void follow(const Op& op) {
        const auto factor = [&](ValueId value) {
            return op.code == Opcode::Multiply && strideOf(value) == 0 ? function.integerOf(value) : strideOf(value);
        };
        const std::optional<analysis::Wide> left = factor(op.operands[0]);
        const std::optional<analysis::Wide> right = factor(op.operands[1]);
        const bool isLinear =
            op.code != Opcode::Multiply || function.isConstant(op.operands[0]) || function.isConstant(op.operands[1]);
        if (!left || !right || !isLinear) {
            return;
        }
        const analysis::Wide stride = op.code == Opcode::Add        ? *left + *right
                                      : op.code == Opcode::Subtract ? *left - *right
                                                                    : *left * *right;
        if (stride >= -largestStride && stride <= largestStride) {
            strides[op.result()] = static_cast<int64_t>(stride);
        }
    }

    bool isFollowed(ValueId value) { return strideOf(value) && startOf(value).low && startOf(value).high; }

    void resolve(Op& op) {
        const ValueId left = op.operands[0];
        const ValueId right = op.operands[1];
        if (op.code == Opcode::Modulo) {
            resolveRemainder(op);
        } else if (op.code == Opcode::Min || op.code == Opcode::Max) {
            const auto [moving, limit] = strideOf(left) != 0 ? std::pair(left, right) : std::pair(right, left);
            const auto [low, high] = op.code == Opcode::Min ? std::pair(moving, limit) : std::pair(limit, moving);
            require(low, high, 0);
            pass(op, moving);
        } else if (op.code == Opcode::InRange) {
            require(builder.index(0), left, 0);
            require(left, right, 1);
            decide(op, true);
        } else {
            const bool isOrder = op.code == Opcode::Less || op.code == Opcode::LessEqual;
            const bool isBelow = typical.of(left) < typical.of(right);
            if (isBelow) {
                require(left, right, op.code == Opcode::LessEqual ? 0 : 1);
            } else {
                require(right, left, op.code == Opcode::Less ? 0 : 1);
            }
            decide(op, isOrder ? isBelow : op.code == Opcode::NotEqual);
        }
    }

    /// The interior has the quotient of the middle iteration.
    void resolveRemainder(Op& op) {
        const ValueId dividend = op.operands[0];
        const auto [divisor, highest] = startOf(op.operands[1]);
        if (strideOf(op.operands[1]) != 0 || divisor != highest || function.isConstant(divisor)) {
            return;
        }
        const auto [low, high] = startOf(dividend);
        const int64_t stride = strideOf(dividend).value_or(0);
        const ValueId middle =
            builder.add(low, builder.multiply(builder.floorDivide(count, builder.index(2)), builder.index(stride)));
        const ValueId base = builder.subtract(middle, builder.apply(Opcode::Modulo, {middle, divisor}));
        requireSmall({divisor, divisor});
        requireSmall({low, high});
        require({base, base}, {low, high}, -stride, 0);
        const ValueId next = builder.add(base, divisor);
        require({low, high}, {next, next}, stride, 1);
        op = {.code = Opcode::Subtract, .span = op.span, .operands = {dividend, base}, .results = op.results};
    }

    /// The operation gives one of its operands. `simplify` removes what is left of it.
    void pass(Op& op, ValueId value) {
        if (function.elementOf(value) == Element::I64) {
            op = {.code = Opcode::Add, .span = op.span, .operands = {value, builder.index(0)}, .results = op.results};
        }
    }

    void decide(Op& op, bool holds) {
        decided[op.result()] = holds;
        op = {.code = Opcode::Not, .span = op.span, .operands = {builder.truth(!holds)}, .results = op.results};
    }

    /// Keeps the iterations in which `lesser + gap <= greater`.
    void require(ValueId lesser, ValueId greater, int64_t gap) {
        require(startOf(lesser), startOf(greater), strideOf(lesser).value_or(0) - strideOf(greater).value_or(0), gap);
    }

    void require(Bounds lesser, Bounds greater, int64_t approach, int64_t gap) {
        requireSmall(lesser);
        requireSmall(greater);
        const ValueId slack = builder.subtract(builder.subtract(greater.low, lesser.high), builder.index(gap));
        const ValueId steps = builder.floorDivide(slack, builder.index(std::max<int64_t>(std::abs(approach), 1)));
        if (approach > 0) {
            end = builder.min(end, builder.add(steps, builder.index(1)));
        } else if (approach < 0) {
            begin = builder.max(begin, builder.subtract(builder.index(0), steps));
        } else {
            end = builder.select(builder.less(slack, builder.index(0)), builder.index(0), end);
        }
    }

    void requireSmall(Bounds bounds) {
        const ValueId fits = builder.both(builder.less(builder.index(-largestStart), bounds.low),
                                          builder.less(bounds.high, builder.index(largestStart)));
        end = builder.select(builder.both(fits, builder.atMost(bounds.low, bounds.high)), end, builder.index(0));
    }

    Function& function;
    Builder& builder;
    ValueId count;
    Variation variation;
    analysis::Typical& typical;
    llvm::unique_function<Bounds(ValueId)> startOf;
    OpId loop;
    /// Of the values that grow evenly in the interior.
    std::unordered_map<ValueId, int64_t> strides;
    std::unordered_map<ValueId, bool> decided;
};

/// Appends a copy of the loop for the iterations `begin..end`.
Values runRange(Builder& builder, const Op& loop, const Plan& plan, ValueId begin, ValueId end, const Values& initial) {
    Values results = cloneRange(builder, loop, begin, builder.subtract(end, begin), accumulatorsOf(loop, initial));
    builder.last().plan = plan;
    return results;
}

// A wrong guess makes an edge long, so those have vectors too.
Values runEdges(Builder& builder, const Op& loop, const Interior& interior, const Values& initial) {
    const Plan scalar = helperPlan(loop.plan, "takes the iterations near an end, where an index is clamped or tested");
    Plan vector = scalar;
    vector.vectorized = true;
    vector.lanes = lanesAtEdge;
    Values results = builder.carry(builder.index(2), initial, [&](ValueId side, const Values& sofar) {
        const ValueId isFirst = builder.equal(side, builder.index(0));
        const ValueId begin = builder.select(isFirst, builder.index(0), interior.end);
        const ValueId end = builder.select(isFirst, interior.begin, loop.operands[0]);
        return builder.branch(
            builder.less(builder.subtract(end, begin), builder.index(lanesAtEdge)),
            [&] { return runRange(builder, loop, scalar, begin, end, sofar); },
            [&] { return runRange(builder, loop, vector, begin, end, sofar); });
    });
    builder.last().plan = helperPlan(loop.plan, "goes through the two ends");
    walk(builder.function, builder.last().body(), [&](OpId id) { builder.function[id].streaming = Streaming::Never; });
    return results;
}

std::vector<OpId> loopsWithEdges(const Function& function, bool onlyVectorized) {
    std::vector<OpId> loops;
    walk(function, Function::body, [&](OpId id) {
        if (function[id].code == Opcode::Loop && (function[id].plan.vectorized || !onlyVectorized) &&
            hasEdges(function, id)) {
            loops.push_back(id);
        }
    });
    return loops;
}

} // namespace

void assumeInteriors(Function& function) {
    for (const OpId loop : loopsWithEdges(function, false)) {
        analysis::Typical typical(function);
        Builder unused(function, function.addRegion());
        Interior(unused, loop, typical).narrow();
    }
}

void splitEdges(Function& function) {
    for (const OpId id : loopsWithEdges(function, true)) {
        const Op& loop = function[id];
        Builder spare(function, function.addRegion());
        cloneWhole(spare, id);
        const Op& general = spare.last();
        analysis::Typical typical(function);
        replace(function, id, [&](Builder& builder) {
            Interior interior(builder, id, typical);
            interior.narrow();
            return runEdges(builder, general, interior,
                            runRange(builder, loop, loop.plan, interior.begin, interior.end, {}));
        });
    }
}

} // namespace arrayc::schedule
