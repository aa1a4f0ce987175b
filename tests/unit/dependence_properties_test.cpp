// The dependence test on random loops, against a record of the elements that each iteration touches.

#include "analysis/dependence.h"
#include "catch.h"
#include "dice.h"
#include "execution.h"
#include "ir/printer.h"

using namespace arrayc::ir;
using namespace arrayc::analysis;
using namespace arrayc::testing;

namespace {

/// A function of two sizes and an `i64`, with loops of one count that access one array.
class RandomLoops {
public:
    RandomLoops(Dice& dice, int loopCount) : dice(dice) {
        for (int position = 0; position < 3; ++position) {
            function.addParameter(Function::body, Type::scalar(Element::I64));
        }
        const Values& parameters = function[Function::body].parameters;
        n = builder.apply(Opcode::Size, {parameters[0]});
        m = builder.apply(Opcode::Size, {parameters[1]});
        k = parameters[2];
        array = builder.allocate(Element::I64, Values(dice.pick({1, 1, 2}), builder.index(maximumExtent)));
        table = builder.allocate(Element::I64, {});
        stride = dice.pick({builder.index(dice.between(1, 4)), builder.index(dice.between(2, 4)), m, m, smallFactor()});
        const ValueId count = dice.pick({n, n, extent()});
        for (int loop = 0; loop < loopCount; ++loop) {
            loops.push_back(builder.openLoop(Opcode::Loop, count, Order::Sequential));
            indices = {function.indexOf(function[loops.back()])};
            builder.within(function[loops.back()].body(), [&] {
                addAccess(loop == 0);
                while (dice.oneIn(3)) {
                    addAccess(false);
                }
            });
        }
    }

    Function function;
    ValueId array;
    std::vector<OpId> loops;

private:
    ValueId small() { return builder.index(dice.between(-2, 3)); }

    ValueId smallFactor() {
        return dice.pick({small(), small(), small(), n, m, k, builder.add(m, small()), builder.multiply(n, m)});
    }

    /// The largest wrap around within a few iterations.
    ValueId factor() {
        const ValueId huge = builder.index(dice.pick<int64_t>({int64_t{1} << 32, int64_t{1} << 62, INT64_MIN}));
        return dice.oneIn(8) ? huge : smallFactor();
    }

    ValueId extent() {
        const ValueId count = dice.pick({stride, stride, builder.add(stride, small()), m, small(), anyIndex()});
        return builder.min(builder.max(count, builder.index(0)), builder.index(maximumExtent));
    }

    ValueId anyIndex() { return indices.empty() ? n : dice.pick(indices); }

    /// Mostly a multiple of the outer index plus the inner one, which often just fits or just does not.
    ValueId subscript() {
        ValueId sum = builder.multiply(indices.front(), dice.oneIn(6) ? factor() : stride);
        if (dice.oneIn(8)) {
            sum = builder.add(indices.front(), builder.multiply(indices.back(), dice.pick({n, factor()})));
        } else if (indices.size() > 1 && !dice.oneIn(5)) {
            sum = builder.add(sum, indices.back());
        }
        while (dice.oneIn(2)) {
            sum = distort(sum);
        }
        return sum;
    }

    ValueId distort(ValueId index) {
        using enum Opcode;
        switch (dice.between(0, 7)) {
        case 0:
            return builder.apply(dice.pick({Min, Max, Modulo, FloorDivide, And, Multiply}), {index, factor()});
        case 1:
            return builder.subtract(dice.pick({n, builder.multiply(n, stride)}), index);
        case 2:
            return builder.add(index, builder.multiply(anyIndex(), dice.pick({factor(), anyIndex()})));
        case 3:
            return builder.add(index, dice.oneIn(2) ? builder.load(table) : factor());
        default:
            return builder.add(index, small());
        }
    }

    ValueId condition() {
        using enum Opcode;
        const ValueId left = dice.oneIn(3) ? dice.pick({k, m}) : anyIndex();
        const ValueId right = dice.pick({small(), factor(), anyIndex()});
        return builder.apply(dice.pick({Less, LessEqual, Equal, NotEqual}), {left, right});
    }

    void addAccess(bool mustWrite) {
        if (indices.size() < 3 && dice.oneIn(3)) {
            builder.forEach({extent()}, [&](const Values& inner) {
                indices.push_back(inner[0]);
                addAccess(mustWrite);
                indices.pop_back();
            });
        } else if (dice.oneIn(5)) {
            const Op& branch = function[builder.openBranch(condition())];
            builder.within(dice.pick(branch.regions), [&] { addAccess(mustWrite); });
        } else {
            Values element = {subscript()};
            if (function.typeOf(array).rank == 2) {
                element.insert(element.begin() + dice.between(0, 1), dice.pick({anyIndex(), small(), subscript()}));
            }
            if (mustWrite || dice.oneIn(3)) {
                builder.store(array, element, k);
            } else {
                builder.load(array, element);
            }
        }
    }

    Dice& dice;
    Builder builder{function, Function::body};
    ValueId n;
    ValueId m;
    ValueId k;
    /// Its loads stand for indices that come from data.
    ValueId table;
    ValueId stride;
    /// Of the enclosing loops, outermost first.
    Values indices;
};

struct Touch {
    size_t loop = 0;
    Wide iteration = 0;
    bool writes = false;
};

/// Whether, with these arguments, an iteration of the first loop and another of the last touch one element, and one of
/// them writes it. An index outside the array would have failed its check, and touches nothing.
bool collides(const RandomLoops& random, Execution& execution, const std::array<Wide, 3>& arguments) {
    const Function& function = random.function;
    const size_t lastLoop = random.loops.size() - 1;
    std::map<std::pair<Wide, Wide>, std::vector<Touch>> touches;
    bool found = false;
    execution.run(arguments, [&](OpId id) {
        const Op& op = function[id];
        if (!isAccess(op.code) || op.operands[0] != random.array) {
            return;
        }
        const Values indices = function.indicesOf(op);
        const auto [row, column] = std::pair(execution[indices.front()], execution[indices.back()]);
        if (std::min(row, column) < 0 || std::max(row, column) >= maximumExtent) {
            return;
        }
        const size_t loop = id > random.loops.back() ? lastLoop : 0;
        const Touch now = {loop, execution[function.indexOf(function[random.loops[loop]])], op.code == Opcode::Store};
        std::vector<Touch>& earlier = touches[{row, column}];
        found = found || std::ranges::any_of(earlier, [&](const Touch& before) {
                    return before.loop == 0 && now.loop == lastLoop && before.iteration != now.iteration &&
                           (before.writes || now.writes);
                });
        earlier.push_back(now);
    });
    return found;
}

/// Small arguments with which the loops collide; none if there are none.
std::vector<int> findCollision(const RandomLoops& random) {
    Execution execution(random.function);
    for (const int n : {5, 3, 2}) {
        for (const int m : {0, 1, 2, 3}) {
            for (const int k : {-1, 0, 2}) {
                if (collides(random, execution, {n, m, k})) {
                    return {n, m, k};
                }
            }
        }
    }
    return {};
}

void checkVerdicts(int loopCount) {
    const int trials = trialCount(1000);
    int colliding = 0;
    int accepted = 0;
    for (int seed = 0; seed < trials; ++seed) {
        Dice dice(seed);
        const RandomLoops random(dice, loopCount);
        Symbolic symbolic(random.function, Arithmetic::Ideal);
        const Footprint first(symbolic, Facts(symbolic), random.loops.front());
        const Footprint last(symbolic, Facts(symbolic), random.loops.back());
        const bool isAccepted =
            loopCount == 1 ? first.owns(random.array) : !first.conflict(random.array, last, random.array);
        const std::vector<int> arguments = findCollision(random);
        if (isAccepted && !arguments.empty()) {
            CAPTURE(seed, arguments);
            FAIL("two iterations collide in\n" << print(random.function));
        }
        accepted += isAccepted ? 1 : 0;
        colliding += arguments.empty() ? 0 : 1;
    }
    CAPTURE(trials, colliding, accepted);
    CHECK(colliding > trials / 4);
    CHECK(accepted > (trials - colliding) / 3);
}

} // namespace

TEST_CASE("a loop that is called independent has no two iterations that collide", "[properties]") {
    checkVerdicts(1);
}

TEST_CASE("two loops that are called free of conflicts meet only in equal iterations", "[properties]") {
    checkVerdicts(2);
}
