#include "analysis/prover.h"

#include <algorithm>
#include <ranges>

namespace arrayc::analysis {

using namespace ir;

namespace {

/// The steps that one proof may take. Slices of slices in two dimensions take about 30.
constexpr int fuelPerProof = 200;
/// How far a condition is followed through `and`, `or` and `not`.
constexpr int conditionDepth = 6;
/// Older facts are forgotten, so that a long function takes linear time.
constexpr size_t maximumFacts = 200;

bool comparesIntegers(const Function& function, const Op& op) {
    return infoOf(op.code).typing == Typing::Predicate && isInteger(function.elementOf(op.operands[0]));
}

template <typename Fact>
void remember(std::vector<Fact>& facts, const Fact& fact) {
    if (std::ranges::find(facts, fact) != facts.end()) {
        return;
    }
    if (facts.size() == maximumFacts) {
        facts.erase(facts.begin() + maximumFacts / 2);
    }
    facts.push_back(fact);
}

/// Enough for a slice of an affine index. A limit keeps the search short.
constexpr int plainDepth = 6;

/// Whether the value is made of constants, sizes and loop indices by sums and products alone.
bool isPlain(const Function& function, ValueId value, int depth) {
    const Op* op = function.definitionOf(value);
    return op == nullptr || op->code == Opcode::Size ||
           (isPolynomial(op->code) && depth > 0 && isPlain(function, op->operands[0], depth - 1) &&
            isPlain(function, op->operands[1], depth - 1));
}

} // namespace

void Facts::assumeNonNegative(const Polynomial& polynomial) {
    const std::optional<AtomId> last = polynomial.lastAtom();
    if (!last || !polynomial.isValid() || symbolic->rangeOf(polynomial).low >= 0) {
        return;
    }
    remember(nonNegative, polynomial);
    const Atom& atom = (*symbolic)[*last];
    const std::optional<Wide> factor = polynomial.coefficientOf(*last).value_or(Polynomial::of(*last)).constant();
    if (atom.kind == Atom::Kind::Value || !factor) {
        return;
    }
    if (atom.kind == Atom::Kind::Quotient) {
        // Adding the bound with the opposite sign cancels the quotient.
        assumeNonNegative(polynomial * atom.right +
                          (*factor > 0 ? atom.bounds[0] * *factor : atom.bounds[1] * -*factor));
        return;
    }
    const Polynomial left = polynomial.substitute(*last, atom.left);
    const Polynomial right = polynomial.substitute(*last, atom.right);
    const bool holdsForBoth = (atom.kind == Atom::Kind::Min) == (*factor > 0);
    if (holdsForBoth || symbolic->rangeOf(right).high < 0) {
        assumeNonNegative(left);
    }
    if (holdsForBoth || symbolic->rangeOf(left).high < 0) {
        assumeNonNegative(right);
    }
}

void Facts::assume(ValueId condition, bool holds) {
    const Function& function = symbolic->function;
    const Op* op = function.definitionOf(condition);
    if (function.isConstant(condition) || std::ranges::count(conditions, std::pair(condition, holds)) > 0) {
        return;
    }
    remember(conditions, {condition, holds});
    if (op == nullptr) {
        return;
    }
    if (op->code == Opcode::Not) {
        assume(op->operands[0], !holds);
    } else if (op->code == (holds ? Opcode::And : Opcode::Or)) {
        assume(op->operands[0], holds);
        assume(op->operands[1], holds);
    } else if (op->code == Opcode::If && op->results.size() == 1) {
        // An arm that yields the opposite constant was not taken.
        for (const size_t arm : {0U, 1U}) {
            if (function.integerOf(function[op->regions[1 - arm]].yields[0]) == (holds ? 0 : 1)) {
                assume(op->operands[0], arm == 0);
                assume(function[op->regions[arm]].yields[0], holds);
            }
        }
    } else if (comparesIntegers(function, *op)) {
        assumeComparison(*op, holds);
    }
}

void Facts::assumeComparison(const Op& op, bool holds) {
    const Polynomial left = symbolic->of(op.operands[0]);
    const Polynomial gap = symbolic->of(op.operands[1]) - left;
    if (op.code == Opcode::Less || op.code == Opcode::LessEqual) {
        const Polynomial slack = gap - (op.code == Opcode::Less ? 1 : 0);
        assumeNonNegative(holds ? slack : -1 - slack);
    } else if (op.code == Opcode::InRange) {
        if (holds) {
            assumeNonNegative(left);
            assumeNonNegative(gap - 1);
        }
    } else if (holds == (op.code == Opcode::Equal)) {
        assumeNonNegative(gap);
        assumeNonNegative(gap * -1);
    } else if (proves(gap)) {
        assumeNonNegative(gap - 1);
    } else if (proves(gap * -1)) {
        assumeNonNegative(-1 - gap);
    } else {
        remember(nonZero, gap);
    }
}

void Facts::pass(const Op& op) {
    if (op.code == Opcode::Check && symbolic->function.integerOf(op.operands[0]) == 1) {
        assume(op.operands[1], true);
    }
}

Facts Facts::inside(const Op& op, RegionId region) const {
    Facts inner = *this;
    if (op.code == Opcode::If) {
        inner.assume(op.operands[0], region == op.body());
    } else if (isLoop(op.code)) {
        inner.assumeNonNegative(symbolic->of(op.operands[0]) - 1);
        // A range that does not end below its start has elements only if its step is positive.
        const Op* range = symbolic->function.definedBy(op.operands[0], Opcode::RangeCount);
        if (range != nullptr && !symbolic->function.isConstant(range->operands[2]) &&
            provesAtMost(range->operands[0], range->operands[1])) {
            inner.assumeNonNegative(symbolic->of(range->operands[2]) - 1);
        }
    } else if (op.code == Opcode::Build) {
        for (const ValueId extent : op.operands) {
            inner.assumeNonNegative(symbolic->of(extent) - 1);
        }
    }
    return inner;
}

void Facts::addFromIteration(const Facts& other, uint32_t iteration, const ValueSet& varying) {
    for (const Polynomial& fact : other.nonNegative) {
        remember(nonNegative, symbolic->inIteration(fact, iteration, varying));
    }
    for (const Polynomial& fact : other.nonZero) {
        remember(nonZero, symbolic->inIteration(fact, iteration, varying));
    }
}

bool Facts::proves(const Polynomial& polynomial) const {
    int fuel = fuelPerProof;
    return search(polynomial, fuel);
}

// Eliminates the last atom, by trying each of its bounds on the side that makes the goal smallest.
bool Facts::search(const Polynomial& goal, int& fuel) const {
    const Interval range = symbolic->rangeOf(goal);
    const std::optional<AtomId> last = goal.lastAtom();
    if (range.low >= 0 || range.high < 0 || !last || !goal.isValid() || --fuel < 0) {
        return range.low >= 0;
    }
    const Atom& atom = (*symbolic)[*last];
    const bool isChoice = atom.kind == Atom::Kind::Min || atom.kind == Atom::Kind::Max;
    const std::optional<Polynomial> coefficient = goal.coefficientOf(*last);
    const Wide sign = !coefficient ? 0 : search(*coefficient, fuel) ? 1 : search(*coefficient * -1, fuel) ? -1 : 0;
    if (!coefficient || sign == 0) {
        return isChoice && searchCases(goal, *last, fuel);
    }
    const auto follows = [&](const Polynomial& bound) {
        const Wide scale =
            bound.lastAtom() == last ? bound.coefficientOf(*last).value_or(0).constant().value_or(0) * sign : 0;
        // The goal is an integer, so it is enough that `scale` times the goal is above `-scale`.
        return scale > 0 && search(goal * scale - *coefficient * sign * bound + (scale - 1), fuel);
    };
    if (std::ranges::any_of(nonNegative | std::views::reverse, follows) || std::ranges::any_of(atom.bounds, follows)) {
        return true;
    }
    if (isChoice && (atom.kind == Atom::Kind::Min) == (sign > 0)) {
        return searchCases(goal, *last, fuel);
    }
    return atom.kind == Atom::Kind::Value &&
           search(goal.substitute(*last, sign > 0 ? atom.range.low : atom.range.high), fuel);
}

bool Facts::searchCases(const Polynomial& goal, AtomId id, int& fuel) const {
    const Atom& atom = (*symbolic)[id];
    const Polynomial leftLead = (atom.left - atom.right) * (atom.kind == Atom::Kind::Max ? 1 : -1);
    const auto holdsWhen = [&](const Polynomial& chosen, const Polynomial& lead) {
        Facts assumed = *this;
        assumed.assumeNonNegative(lead);
        return assumed.search(goal.substitute(id, chosen), fuel) || search(-1 - lead, fuel);
    };
    return holdsWhen(atom.right, leftLead * -1) && holdsWhen(atom.left, leftLead - 1);
}

bool Facts::provesNonZero(const Polynomial& polynomial) const {
    const auto direct = [&](const Facts& facts) {
        return facts.proves(polynomial - 1) || facts.proves(-1 - polynomial);
    };
    const auto bySign = [&](const Polynomial& factor) {
        const std::optional<AtomId> last = factor.lastAtom();
        if (!last || polynomial.coefficientOf(*last) == Polynomial(0)) {
            return false;
        }
        Facts positive = *this;
        Facts negative = *this;
        positive.assumeNonNegative(factor - 1);
        negative.assumeNonNegative(-1 - factor);
        return direct(positive) && direct(negative);
    };
    return direct(*this) || std::ranges::any_of(nonZero, bySign);
}

bool Facts::provesAtMost(ValueId left, ValueId right) const {
    return left == right || proves(symbolic->of(right) - symbolic->of(left));
}

bool Facts::provesEqual(ValueId left, ValueId right) const {
    return provesAtMost(left, right) && provesAtMost(right, left); // NOLINT(readability-suspicious-call-argument)
}

bool Facts::provesInBounds(const Op& access) const {
    const Values shape = symbolic->function.shapeOf(access.operands[0]);
    for (size_t axis = 0; axis < shape.size(); ++axis) {
        const Polynomial& index = symbolic->of(access.operands[axis + 1]);
        if (!proves(index) || !proves(symbolic->of(shape[axis]) - 1 - index)) {
            return false;
        }
    }
    return true;
}

bool Facts::provesPlainlyInBounds(const Op& access) const {
    const Function& function = symbolic->function;
    return provesInBounds(access) && std::ranges::all_of(function.indicesOf(access), [&](ValueId index) {
               return isPlain(function, index, plainDepth);
           });
}

std::optional<bool> Facts::decide(ValueId condition) const {
    return decide(condition, conditionDepth);
}

std::optional<bool> Facts::decide(ValueId condition, int depth) const {
    const Function& function = symbolic->function;
    if (const std::optional<int64_t> constant = function.integerOf(condition)) {
        return *constant != 0;
    }
    for (const auto& [known, holds] : conditions) {
        if (known == condition) {
            return holds;
        }
    }
    const Op* op = function.definitionOf(condition);
    if (op == nullptr || depth == 0) {
        return std::nullopt;
    }
    if (op->code == Opcode::Not) {
        const std::optional<bool> operand = decide(op->operands[0], depth - 1);
        return operand ? std::optional(!*operand) : std::nullopt;
    }
    if (op->code == Opcode::And || op->code == Opcode::Or) {
        const bool decisive = op->code == Opcode::Or;
        const std::optional<bool> left = decide(op->operands[0], depth - 1);
        const std::optional<bool> right = decide(op->operands[1], depth - 1);
        return left == decisive || right == decisive ? decisive : left == right ? left : std::nullopt;
    }
    return comparesIntegers(function, *op) ? decideComparison(*op) : std::nullopt;
}

std::optional<bool> Facts::decideComparison(const Op& op) const {
    const Polynomial left = symbolic->of(op.operands[0]);
    const Polynomial gap = symbolic->of(op.operands[1]) - left;
    if (op.code == Opcode::InRange) {
        return proves(left) && proves(gap - 1) ? std::optional(true) : std::nullopt;
    }
    if (op.code == Opcode::Less || op.code == Opcode::LessEqual) {
        const Polynomial slack = gap - (op.code == Opcode::Less ? 1 : 0);
        return proves(slack) ? true : proves(-1 - slack) ? std::optional(false) : std::nullopt;
    }
    if (proves(gap) && proves(gap * -1)) {
        return op.code == Opcode::Equal;
    }
    return provesNonZero(gap) ? std::optional(op.code == Opcode::NotEqual) : std::nullopt;
}

void walkWithFacts(const Function& function, RegionId region, Facts facts,
                   llvm::function_ref<void(OpId, const Facts&)> visit) {
    for (const OpId id : function[region].ops) {
        const Op& op = function[id];
        visit(id, facts);
        for (const RegionId nested : op.regions) {
            walkWithFacts(function, nested, facts.inside(op, nested), visit);
        }
        facts.pass(op);
    }
}

} // namespace arrayc::analysis
