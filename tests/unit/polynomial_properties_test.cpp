// Polynomials and intervals, against arithmetic on integers that are too wide to overflow.

#include "analysis/polynomial.h"
#include "catch.h"
#include "dice.h"

#include <llvm/ADT/APInt.h>
#include <llvm/ADT/ArrayRef.h>

#include <array>

using namespace arrayc::analysis;
using namespace arrayc::testing;
using llvm::APInt;

namespace {

constexpr int atomCount = 3;
constexpr unsigned exactBits = 2048;

using Point = std::array<APInt, atomCount>;

APInt exact(Wide number) {
    const std::array words = {static_cast<uint64_t>(number), static_cast<uint64_t>(number >> 64)};
    return APInt(128, llvm::ArrayRef(words)).sext(exactBits);
}

AtomId atomNumber(int number) {
    return {.position = static_cast<uint32_t>(number)};
}

APInt valueAt(const Polynomial& polynomial, const Point& point) {
    APInt sum = exact(0);
    for (const auto& [monomial, coefficient] : polynomial.terms()) {
        APInt term = exact(coefficient);
        for (const AtomId atom : monomial) {
            term *= point[atom.position];
        }
        sum += term;
    }
    return sum;
}

/// Mostly small, so that terms cancel, and else about the limit of a machine integer or of a coefficient.
Wide randomNumber(Dice& dice) {
    const Wide small = dice.between(-3, 3);
    if (!dice.oneIn(5)) {
        return small;
    }
    const Wide power = Wide{1} << dice.pick({31, 50, 63, 64, 99, 100});
    return power * dice.pick({-1, 1}) + small;
}

struct Expression {
    Polynomial polynomial;
    APInt value;
};

Expression randomExpression(Dice& dice, const Point& point, int depth) {
    if (depth == 0) {
        const int atom = dice.between(0, atomCount - 1);
        const Wide number = randomNumber(dice);
        return dice.oneIn(3) ? Expression{number, exact(number)}
                             : Expression{Polynomial::of(atomNumber(atom)), point[atom]};
    }
    const Expression left = randomExpression(dice, point, depth - 1);
    const Expression right = randomExpression(dice, point, depth - 1);
    switch (dice.between(0, 2)) {
    case 0:
        return {left.polynomial + right.polynomial, left.value + right.value};
    case 1:
        return {left.polynomial - right.polynomial, left.value - right.value};
    default:
        return {left.polynomial * right.polynomial, left.value * right.value};
    }
}

Point randomPoint(Dice& dice) {
    return {exact(dice.between(-9, 9)), exact(dice.between(-9, 9)), exact(dice.between(-9, 9))};
}

struct Member {
    Interval interval;
    APInt value;
};

/// An interval, and one of its ends or a number beyond an end that is infinite.
Member randomMember(Dice& dice) {
    const Wide first = randomNumber(dice);
    const Wide second = randomNumber(dice);
    const Interval interval = {dice.oneIn(5) ? -Interval::infinite : std::min(first, second),
                               dice.oneIn(5) ? Interval::infinite : std::max(first, second)};
    const Wide end = dice.pick({interval.low, interval.high});
    const bool isInfinite = end == Interval::infinite || end == -Interval::infinite;
    return {interval, exact(end) * (isInfinite ? dice.between(1, 1000) : 1)};
}

bool contains(Interval interval, const APInt& value) {
    return (interval.low == -Interval::infinite || value.sge(exact(interval.low))) &&
           (interval.high == Interval::infinite || value.sle(exact(interval.high)));
}

} // namespace

TEST_CASE("a valid polynomial has the value of the expression that made it", "[properties]") {
    const int trials = trialCount(1500);
    int valid = 0;
    for (int seed = 0; seed < trials; ++seed) {
        CAPTURE(seed);
        Dice dice(seed);
        const Point point = randomPoint(dice);
        const auto [polynomial, value] = randomExpression(dice, point, dice.between(1, 5));
        if (!polynomial.isValid()) {
            REQUIRE(!polynomial.constant());
            continue;
        }
        ++valid;
        REQUIRE(valueAt(polynomial, point).eq(value));
        REQUIRE((!polynomial.constant() || exact(*polynomial.constant()).eq(value)));
    }
    CHECK(valid > trials / 2);
    CHECK(valid < trials);
}

TEST_CASE("substitution and coefficients agree with evaluation", "[properties]") {
    const int trials = trialCount(1000);
    int substituted = 0;
    int linear = 0;
    for (int seed = 0; seed < trials; ++seed) {
        CAPTURE(seed);
        Dice dice(seed);
        const Point point = randomPoint(dice);
        const auto [polynomial, value] = randomExpression(dice, point, 3);
        const Expression replacement = randomExpression(dice, point, 2);
        const int atom = dice.between(0, atomCount - 1);
        Point moved = point;
        moved[atom] = replacement.value;

        const Polynomial result = polynomial.substitute(atomNumber(atom), replacement.polynomial);
        if (result.isValid()) {
            ++substituted;
            REQUIRE(polynomial.isValid());
            REQUIRE(valueAt(result, point).eq(valueAt(polynomial, moved)));
        }
        const std::optional<Polynomial> slope = polynomial.coefficientOf(atomNumber(atom));
        if (slope && polynomial.isValid()) {
            ++linear;
            REQUIRE(valueAt(polynomial, moved).eq(value + valueAt(*slope, point) * (moved[atom] - point[atom])));
        }
    }
    CHECK(substituted > trials / 2);
    CHECK(linear > trials / 2);
}

TEST_CASE("the laws of a ring give one normal form", "[properties]") {
    const int trials = trialCount(500);
    int compared = 0;
    for (int seed = 0; seed < trials; ++seed) {
        CAPTURE(seed);
        Dice dice(seed);
        const Point point = randomPoint(dice);
        const Polynomial a = randomExpression(dice, point, 2).polynomial;
        const Polynomial b = randomExpression(dice, point, 2).polynomial;
        const Polynomial c = randomExpression(dice, point, 1).polynomial;
        for (const auto& [left, right] :
             {std::pair(a * (b + c), c * a + b * a), std::pair((a * b) * c, b * (c * a)), std::pair((a + b) - a, b)}) {
            if (left.isValid() && right.isValid()) {
                ++compared;
                REQUIRE((left == right));
            }
        }
    }
    CHECK(compared > 2 * trials);
}

TEST_CASE("sums and products of intervals contain those of their members", "[properties]") {
    for (int seed = 0; seed < trialCount(3000); ++seed) {
        CAPTURE(seed);
        Dice dice(seed);
        const Member a = randomMember(dice);
        const Member b = randomMember(dice);
        const Member c = randomMember(dice);
        const Member d = randomMember(dice);
        REQUIRE(contains(a.interval + b.interval, a.value + b.value));
        REQUIRE(contains(a.interval * b.interval * c.interval, a.value * b.value * c.value));
        REQUIRE(contains(a.interval * b.interval + c.interval * d.interval, a.value * b.value + c.value * d.value));
    }
}
