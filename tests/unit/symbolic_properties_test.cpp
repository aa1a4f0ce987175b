// What `Symbolic` and `Facts` say of random functions, against running those.

#include "analysis/prover.h"
#include "catch.h"
#include "dice.h"
#include "execution.h"
#include "ir/printer.h"

using namespace arrayc::ir;
using namespace arrayc::analysis;
using namespace arrayc::testing;

namespace {

/// Small numbers alone, or also those around which a type wraps.
enum class Numbers : uint8_t { Small, NearOverflow };

Wide randomNumber(Dice& dice, Numbers numbers) {
    const Wide small = dice.between(-4, 4);
    if (numbers == Numbers::Small || !dice.oneIn(4)) {
        return small;
    }
    const Wide power = Wide{1} << dice.pick({7, 8, 15, 31, 32, 48, 62, 63, 63});
    return power * dice.pick({-1, 1}) + small / 2;
}

/// A function of two sizes, an `i64` and an integer of another type. It computes integers in nested loops and
/// branches, and checks and compares them. Operands are mostly recent values, so that many comparisons can be decided.
class RandomFunction {
public:
    RandomFunction(Dice& dice, Numbers numbers) : dice(dice), numbers(numbers) {
        const auto parameter = [&](Element element) {
            return function.addParameter(Function::body, Type::scalar(element));
        };
        const Values parameters = {parameter(Element::I64), parameter(Element::I64), parameter(Element::I64),
                                   parameter(otherElement())};
        scope = {parameters[3], parameters[2], builder.apply(Opcode::Size, {parameters[1]}),
                 builder.apply(Opcode::Size, {parameters[0]})};
        addStatements(2);
    }

    std::array<Wide, 4> randomArguments() {
        const auto size = [&] {
            const Wide number = randomNumber(dice, numbers);
            return std::min<Wide>(number < 0 ? -number : number, maximumExtent);
        };
        return {size(), size(), randomNumber(dice, numbers), randomNumber(dice, numbers)};
    }

    Function function;

private:
    Element otherElement() { return dice.pick({Element::I8, Element::I32, Element::U8, Element::U32, Element::U64}); }

    ValueId recent() {
        const int last = static_cast<int>(scope.size()) - 1;
        return scope[dice.between(dice.oneIn(3) ? 0 : last - 3, last)];
    }

    ValueId operand(Element element) {
        if (dice.oneIn(3)) {
            return function.constant(Type::scalar(element), static_cast<uint64_t>(randomNumber(dice, numbers)));
        }
        return builder.convert(recent(), element);
    }

    ValueId integer() {
        using enum Opcode;
        const ValueId left = recent();
        const Element element = function.elementOf(left);
        const Opcode code = dice.pick({Add,       Add,        Add,    Subtract,    Subtract,    Multiply, Multiply,
                                       Min,       Max,        Max,    FloorDivide, FloorDivide, Modulo,   And,
                                       ShiftLeft, ShiftRight, Negate, Opaque,      Select,      Convert,  RangeCount});
        switch (code) {
        case Negate:
        case Opaque:
            return builder.apply(code, {left});
        case Select:
            return builder.apply(code, {condition(), left, operand(element)});
        case Convert:
            return builder.convert(left, dice.oneIn(2) ? Element::I64 : otherElement());
        case RangeCount:
            return builder.apply(code, {operand(Element::I64), operand(Element::I64), step()});
        case FloorDivide:
        case ShiftLeft:
        case ShiftRight:
            return builder.apply(code, {left, builder.convert(step(), element)});
        default:
            return builder.apply(code, {left, operand(element)});
        }
    }

    ValueId step() { return dice.oneIn(3) ? operand(Element::I64) : builder.index(dice.pick({-2, 1, 2, 2, 3, 4})); }

    ValueId condition() {
        using enum Opcode;
        const Opcode code = dice.pick({Less, Less, Less, LessEqual, LessEqual, Equal, NotEqual, InRange, Not, And, Or});
        if (code == Not) {
            return builder.invert(condition());
        }
        if (code == And || code == Or) {
            return builder.apply(code, {condition(), condition()});
        }
        if (code == InRange) {
            return builder.apply(code, {operand(Element::I64), extent()});
        }
        const ValueId first = recent();
        const ValueId second = operand(function.elementOf(first));
        return dice.oneIn(2) ? builder.apply(code, {first, second}) : builder.apply(code, {second, first});
    }

    /// Like those of the checker, it is never negative.
    ValueId extent() {
        if (dice.oneIn(3)) {
            return builder.apply(Opcode::RangeCount, {operand(Element::I64), operand(Element::I64), step()});
        }
        return builder.max(operand(Element::I64), builder.index(0));
    }

    void addStatements(int depth) {
        const size_t outer = scope.size();
        for (int left = dice.between(3, 7); left > 0; --left) {
            const int kind = dice.between(depth > 0 ? 0 : 2, 8);
            if (kind == 0) {
                builder.forEach({extent()}, [&](const Values& indices) {
                    scope.push_back(indices[0]);
                    addStatements(depth - 1);
                    scope.pop_back();
                });
            } else if (kind == 1) {
                for (const RegionId arm : function[builder.openBranch(condition())].regions) {
                    builder.within(arm, [&] { addStatements(depth - 1); });
                }
            } else if (kind == 2) {
                builder.check(condition(), Status::Assert, "");
            } else {
                scope.push_back(integer());
            }
            condition();
        }
        scope.resize(outer);
    }

    Dice& dice;
    Numbers numbers;
    Builder builder{function, Function::body};
    Values scope;
};

/// What the analyses say of the result of each operation.
class Claims {
public:
    Claims(const Function& function, Arithmetic arithmetic)
        : symbolic(function, arithmetic), claims(function.opCount()) {
        walkWithFacts(function, Function::body, Facts(symbolic), [&](OpId id, const Facts& facts) {
            const Op& op = function[id];
            if (!isPure(op.code)) {
                return;
            }
            Claim& claim = claims[id.index];
            if (function.elementOf(op.result()) == Element::Bool) {
                claim.verdict = facts.decide(op.result());
                ++conditions;
                decided += claim.verdict ? 1 : 0;
                decidedByFacts += claim.verdict && !Facts(symbolic).decide(op.result()) ? 1 : 0;
                return;
            }
            claim.value = symbolic.of(op.result());
            claim.range = symbolic.rangeOf(*claim.value);
            if (function.elementOf(op.result()) == Element::I64) {
                claim.index = symbolic.ofIndex(op.result());
            }
        });
    }

    /// What is wrong, now that the operation has run; or null.
    [[nodiscard]] const char* refute(OpId id, const Execution& execution) const {
        const Claim& claim = claims[id.index];
        if (!claim.verdict && !claim.value) {
            return nullptr;
        }
        const Wide actual = execution[symbolic.function[id].result()];
        if (claim.verdict) {
            return *claim.verdict == (actual != 0) ? nullptr : "the verdict";
        }
        if (valueOf(*claim.value, execution) != actual) {
            return "the polynomial";
        }
        if (actual < claim.range.low || actual > claim.range.high) {
            return "the range";
        }
        if (claim.index && claim.index->isValid() && static_cast<int64_t>(valueOf(*claim.index, execution)) != actual) {
            return "the polynomial as an index";
        }
        if (const std::optional<AtomId> last = claim.value->lastAtom()) {
            const auto isBroken = [&](const Polynomial& bound) { return valueOf(bound, execution) < 0; };
            return std::ranges::any_of(symbolic[*last].bounds, isBroken) ? "a bound" : nullptr;
        }
        return nullptr;
    }

    int conditions = 0;
    int decided = 0;
    int decidedByFacts = 0;

private:
    struct Claim {
        std::optional<bool> verdict;
        std::optional<Polynomial> value;
        std::optional<Polynomial> index;
        Interval range;
    };

    /// Modulo 2^128.
    [[nodiscard]] Wide valueOf(const Polynomial& polynomial, const Execution& execution) const {
        unsigned __int128 sum = 0;
        for (const auto& [monomial, coefficient] : polynomial.terms()) {
            unsigned __int128 term = coefficient;
            for (const AtomId atom : monomial) {
                term *= valueOf(symbolic[atom], execution);
            }
            sum += term;
        }
        return static_cast<Wide>(sum);
    }

    [[nodiscard]] Wide valueOf(const Atom& atom, const Execution& execution) const {
        if (atom.kind == Atom::Kind::Value) {
            return execution[atom.value];
        }
        const Wide left = valueOf(atom.left, execution);
        const Wide right = valueOf(atom.right, execution);
        if (atom.kind == Atom::Kind::Quotient) {
            return (left - (left % right + right) % right) / right;
        }
        return atom.kind == Atom::Kind::Min ? std::min(left, right) : std::max(left, right);
    }

    Symbolic symbolic;
    std::vector<Claim> claims;
};

void checkClaims(Arithmetic arithmetic, Numbers numbers) {
    constexpr int runsOfEach = 40;
    int conditions = 0;
    int decided = 0;
    int decidedByFacts = 0;
    for (int seed = 0; seed < trialCount(400); ++seed) {
        Dice dice(seed);
        RandomFunction random(dice, numbers);
        const Claims claims(random.function, arithmetic);
        conditions += claims.conditions;
        decided += claims.decided;
        decidedByFacts += claims.decidedByFacts;
        Execution execution(random.function);
        for (int run = 0; run < runsOfEach; ++run) {
            const std::array<Wide, 4> arguments = random.randomArguments();
            execution.run(arguments, [&](OpId id) {
                const bool applies = arithmetic == Arithmetic::Wrapping || !execution.hasWrapped();
                if (const char* wrong = applies ? claims.refute(id, execution) : nullptr) {
                    const std::vector<int64_t> given(arguments.begin(), arguments.end());
                    random.function[id].text = "this one";
                    CAPTURE(seed, given);
                    FAIL(wrong << " is wrong in\n" << print(random.function));
                }
            });
        }
    }
    CAPTURE(conditions, decided, decidedByFacts);
    CHECK(decided > conditions / 4);
    CHECK(decidedByFacts > conditions / 40);
}

} // namespace

TEST_CASE("wrapping arithmetic is described rightly on small numbers", "[properties]") {
    checkClaims(Arithmetic::Wrapping, Numbers::Small);
}

TEST_CASE("wrapping arithmetic is described rightly near overflow", "[properties]") {
    checkClaims(Arithmetic::Wrapping, Numbers::NearOverflow);
}

TEST_CASE("ideal arithmetic is described rightly until an i64 wraps", "[properties]") {
    checkClaims(Arithmetic::Ideal, Numbers::Small);
}
