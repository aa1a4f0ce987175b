#include "analysis/prover.h"
#include "catch.h"

#include <random>

using namespace arrayc::ir;
using namespace arrayc::analysis;

namespace {

constexpr Type indexType = {.element = Element::I64};

struct Fixture {
    Function function;
    Builder builder{function, Function::body};
    ValueId n = builder.apply(Opcode::Size, {function.addParameter(Function::body, indexType)});
    ValueId k = function.addParameter(Function::body, indexType);

    ValueId plus(ValueId value, int64_t number) { return builder.add(value, builder.index(number)); }

    /// What is known of a condition at the place where it is computed.
    std::optional<bool> decide(ValueId condition) {
        Symbolic symbolic(function, Arithmetic::Wrapping);
        std::optional<bool> verdict;
        walkWithFacts(function, Function::body, Facts(symbolic), [&](OpId op, const Facts& facts) {
            verdict = op == function[condition].definition ? facts.decide(condition) : verdict;
        });
        return verdict;
    }

    /// The value of a pure expression, for one size and one `k`.
    int64_t evaluate(ValueId value, int64_t size, int64_t number) {
        if (value == n || value == k || function.isConstant(value)) {
            return function.integerOf(value).value_or(value == n ? size : number);
        }
        Values operands;
        for (const ValueId operand : function.definitionOf(value)->operands) {
            operands.push_back(builder.index(evaluate(operand, size, number)));
        }
        return function.integerOf(builder.apply(function.definitionOf(value)->code, operands)).value_or(0);
    }

    ValueId randomExpression(std::mt19937& random, int depth) {
        const ValueId small = builder.index(static_cast<int64_t>(random() % 9) - 4);
        if (depth == 0) {
            return std::array{n, n, k, small}[random() % 4];
        }
        const ValueId left = randomExpression(random, depth - 1);
        const Opcode code = std::array{Opcode::Add, Opcode::Subtract, Opcode::Multiply,
                                       Opcode::Min, Opcode::Max,      Opcode::FloorDivide}[random() % 6];
        if (code == Opcode::FloorDivide) {
            return builder.floorDivide(left, builder.index(static_cast<int64_t>(random() % 3) + 2));
        }
        return builder.apply(code, {left, random() % 2 == 0 ? small : randomExpression(random, depth - 1)});
    }
};

} // namespace

TEST_CASE_METHOD(Fixture, "the neighbours of an interior index are in range, and no more") {
    Values conditions;
    builder.forEach({builder.max(plus(n, -2), builder.index(0))}, [&](const Values& indices) {
        for (const int64_t offset : {2, 3, -1}) {
            conditions.push_back(builder.apply(Opcode::InRange, {plus(indices[0], offset), n}));
        }
    });
    CHECK(decide(conditions[0]) == true);
    CHECK(!decide(conditions[1]));
    CHECK(!decide(conditions[2]));
}

TEST_CASE_METHOD(Fixture, "a sum that may wrap is not above its operand") {
    CHECK(decide(builder.less(n, plus(n, 1))) == true);
    CHECK(!decide(builder.less(k, plus(k, 1))));
}

TEST_CASE_METHOD(Fixture, "a check is known after it, and not before") {
    const ValueId before = builder.less(builder.index(0), n);
    builder.check(builder.apply(Opcode::InRange, {k, n}), Status::Index, "");
    const ValueId after = builder.less(builder.index(0), n);
    CHECK(!decide(before));
    CHECK(decide(after) == true);
}

TEST_CASE("whatever the prover decides holds for all values") {
    std::mt19937 random(1);
    int decided = 0;
    for (int trial = 0; trial < 3000; ++trial) {
        Fixture test;
        const auto comparison = [&] {
            const ValueId left = test.randomExpression(random, 2);
            const ValueId right = test.randomExpression(random, 2);
            return test.builder.apply(std::array{Opcode::Less, Opcode::LessEqual, Opcode::NotEqual}[random() % 3],
                                      {left, right});
        };
        const ValueId premise = comparison();
        test.builder.check(premise, Status::Assert, "");
        const ValueId goal = comparison();
        const std::optional<bool> verdict = test.decide(goal);
        if (!verdict) {
            continue;
        }
        ++decided;
        for (const int64_t size :
             {int64_t{0}, int64_t{1}, int64_t{2}, int64_t{3}, int64_t{5}, int64_t{12}, maximumExtent}) {
            for (const int64_t number :
                 {INT64_MIN, int64_t{-7}, int64_t{-1}, int64_t{0}, int64_t{1}, int64_t{4}, INT64_MAX}) {
                if (test.evaluate(premise, size, number) != 0) {
                    INFO("trial " << trial << ", n = " << size << ", k = " << number);
                    REQUIRE((test.evaluate(goal, size, number) != 0) == *verdict);
                }
            }
        }
    }
    CHECK(decided > 300);
}
