#include "analysis/symbolic.h"

#include "analysis/float_bounds.h"
#include "analysis/prover.h"
#include "ir/fold.h"
#include "ir/loops.h"

#include <algorithm>

namespace arrayc::analysis {

using namespace ir;

namespace {

/// With this factor, an index wraps only after 2^39 iterations.
constexpr Wide largestModestFactor = Wide{1} << 24;

/// A proof splits into cases at each level, and would run out of steps long before this one.
constexpr int deepestAtom = 8;

Interval rangeOfType(Element element) {
    return {lowestOf(element), highestOf(element)};
}

/// Of a float that has become an integer of a type with this range. NaN gives 0.
Interval rangeOfTruncated(FloatBounds bounds, Interval type) {
    const auto limit = static_cast<double>(Interval::infinite);
    return {std::max(type.low, static_cast<Wide>(std::clamp(bounds.low, -limit, 0.0))),
            std::min(type.high, static_cast<Wide>(std::clamp(bounds.high, 0.0, limit)))};
}

} // namespace

Symbolic::Symbolic(const Function& function, Arithmetic arithmetic) : function(function), arithmetic(arithmetic) {
    number(Function::body);
}

void Symbolic::number(RegionId region) {
    for (const ValueId parameter : function[region].parameters) {
        positions.emplace(parameter, positions.size());
    }
    for (const OpId id : function[region].ops) {
        const Op& op = function[id];
        for (size_t axis = 0; axis < countsOf(op).size(); ++axis) {
            counts.emplace(function[op.body()].parameters[axis], op.operands[axis]);
        }
        for (const RegionId nested : op.regions) {
            number(nested);
        }
        for (const ValueId result : op.results) {
            positions.emplace(result, positions.size());
        }
    }
}

const Polynomial& Symbolic::of(ValueId value) {
    if (const auto found = known.find(value); found != known.end()) {
        return found->second;
    }
    const Element element = function.elementOf(value);
    const Op* op = function.definitionOf(value);
    std::optional<Polynomial> described;
    if (const std::optional<int64_t> constant = function.integerOf(value)) {
        described = isSigned(element) ? Wide{*constant} : Wide{static_cast<uint64_t>(*constant)};
    } else if (op != nullptr && isPure(op->code) && isInteger(element)) {
        described = describe(*op);
        const bool trusted =
            op->exact || op->code == Opcode::RangeCount ||
            (arithmetic == Arithmetic::Ideal && element == Element::I64 && described && isModest(*op, *described));
        if (described && !(described->isValid() && (trusted || rangeOf(*described).within(rangeOfType(element))))) {
            described.reset();
        }
    }
    const bool isTooDeep = described && depthOf(*described) > deepestAtom;
    Polynomial result = described && !isTooDeep ? *described : unknown(value);
    if (isTooDeep) {
        Interval& range = atoms.at(result.lastAtom().value_or(AtomId{})).range;
        const Interval narrower = rangeOf(*described);
        range = {std::max(range.low, narrower.low), std::min(range.high, narrower.high)};
    }
    return known.emplace(value, std::move(result)).first->second;
}

bool Symbolic::isMadeOfSizes(const Polynomial& polynomial) {
    const auto isSize = [&](AtomId id) {
        const Atom& atom = atoms.at(id);
        if (atom.kind != Atom::Kind::Value) {
            return isMadeOfSizes(atom.left) && isMadeOfSizes(atom.right);
        }
        const Op* division = function.definedBy(atom.value, Opcode::FloorDivide);
        return counts.contains(atom.value) || function.definedBy(atom.value, Opcode::Size) != nullptr ||
               (division != nullptr && isMadeOfSizes(of(division->operands[0])));
    };
    return std::ranges::all_of(polynomial.terms(),
                               [&](const auto& term) { return std::ranges::all_of(term.first, isSize); });
}

/// Whether the operation cannot wrap while loops are as short as memory is small. A hash is not modest.
bool Symbolic::isModest(const Op& op, const Polynomial& result) {
    const auto isSize = [&](ValueId factor) { return isMadeOfSizes(of(factor)); };
    const bool scalesOnly =
        op.code != Opcode::Multiply || function.isConstant(op.operands[0]) || function.isConstant(op.operands[1]);
    return op.code != Opcode::Convert && (scalesOnly || std::ranges::all_of(op.operands, isSize)) &&
           std::ranges::all_of(result.terms(), [](const auto& term) {
               const Wide largest = term.first.empty() ? maximumExtent : largestModestFactor;
               return term.second <= largest && term.second >= -largest;
           });
}

Polynomial Symbolic::ofIndex(ValueId value) {
    const Op* op = function.definitionOf(value);
    if (op == nullptr || !isPolynomial(op->code)) {
        return of(value);
    }
    if (!knownIndices.contains(value)) {
        const Polynomial left = ofIndex(op->operands[0]);
        const Polynomial right = ofIndex(op->operands[1]);
        knownIndices[value] = op->code == Opcode::Add        ? left + right
                              : op->code == Opcode::Subtract ? left - right
                                                             : left * right;
    }
    return knownIndices.at(value);
}

std::optional<Polynomial> Symbolic::describe(const Op& op) {
    const auto operand = [&](size_t position) { return of(op.operands[position]); };
    const int64_t last = op.operands.empty() ? 0 : function.integerOf(op.operands.back()).value_or(0);
    const bool shifts = last > 0 && last < int64_t{8} * bytesOf(function.elementOf(op.result()));
    switch (op.code) {
    case Opcode::Add:
        return operand(0) + operand(1);
    case Opcode::Subtract:
        return operand(0) - operand(1);
    case Opcode::Multiply:
        return operand(0) * operand(1);
    case Opcode::Negate:
        return operand(0) * -1;
    case Opcode::Min:
        return choice(Atom::Kind::Min, operand(0), operand(1));
    case Opcode::Max:
        return choice(Atom::Kind::Max, operand(0), operand(1));
    case Opcode::Convert:
        return isInteger(function.elementOf(op.operands[0])) ? std::optional(operand(0)) : std::nullopt;
    case Opcode::FloorDivide:
        return last > 0 ? std::optional(quotient(operand(0), last)) : std::nullopt;
    case Opcode::ShiftLeft:
        return shifts ? std::optional(operand(0) * (Wide{1} << last)) : std::nullopt;
    case Opcode::ShiftRight:
        return shifts ? std::optional(quotient(operand(0), Wide{1} << last)) : std::nullopt;
    case Opcode::RangeCount: {
        if (last == 0) {
            return std::nullopt;
        }
        const Wide sign = last > 0 ? 1 : -1;
        const Polynomial distance = (operand(1) - operand(0)) * sign;
        return choice(Atom::Kind::Max, quotient(distance + (last * sign - 1), last * sign), 0);
    }
    case Opcode::Select: {
        const std::optional<bool> holds = Facts(*this).decide(op.operands[0]);
        return holds ? std::optional(operand(*holds ? 1 : 2)) : std::nullopt;
    }
    default:
        return std::nullopt;
    }
}

Polynomial Symbolic::unknown(ValueId value) {
    Atom atom = {.value = value, .range = rangeOfType(function.elementOf(value))};
    // The value lies in `0..limit` wherever it is used.
    std::optional<Polynomial> limit;
    const Op* op = function.definitionOf(value);
    const Opcode code = op != nullptr ? op->code : Opcode::Load;
    if (const auto count = counts.find(value); count != counts.end()) {
        limit = unlessEmpty(of(count->second));
    } else if (code == Opcode::Modulo && rangeOf(of(op->operands[1])).low >= 0) {
        limit = choice(Atom::Kind::Max, of(op->operands[1]), 1);
    } else if (code == Opcode::FloorDivide && rangeOf(of(op->operands[0])).low >= 0 &&
               rangeOf(of(op->operands[1])).low >= 0) {
        limit = of(op->operands[0]) + 1;
    } else if (code == Opcode::And && rangeOf(of(op->operands[1])).low >= 0) {
        limit = of(op->operands[1]) + 1;
    } else if (code == Opcode::Size) {
        limit = maximumExtent + 1;
    } else if (code == Opcode::RangeCount || code == Opcode::SaturatingMultiply) {
        atom.range.low = 0;
    } else if (code == Opcode::Opaque) {
        atom.range.low = rangeOf(of(op->operands[0])).low >= 0 ? 0 : atom.range.low;
    } else if (code == Opcode::Convert && isFloat(function.elementOf(op->operands[0])) &&
               isInteger(function.elementOf(value))) {
        atom.range = rangeOfTruncated(boundsOf(function, op->operands[0]), atom.range);
    } else if (code == Opcode::Select) {
        const Interval yes = rangeOf(of(op->operands[1]));
        const Interval no = rangeOf(of(op->operands[2]));
        atom.range = {std::max(atom.range.low, std::min(yes.low, no.low)),
                      std::min(atom.range.high, std::max(yes.high, no.high))};
    }
    const AtomId id = {.position = positions.emplace(value, positions.size()).first->second,
                       .serial = static_cast<uint32_t>(atoms.size())};
    if (limit) {
        atom.range = {0, std::clamp<Wide>(rangeOf(*limit).high - 1, 0, atom.range.high)};
        if (limit->lastAtom() < id) {
            atom.bounds.push_back(*limit - 1 - Polynomial::of(id));
        }
    }
    atoms.emplace(id, std::move(atom));
    return Polynomial::of(id);
}

/// `n - 2` for `max(n - 1, 0) - 1` beside 0, so that the extent of a slice of a slice is one choice and not two.
std::optional<Polynomial> Symbolic::withoutBeatenChoice(Atom::Kind kind, const Polynomial& own,
                                                        const Polynomial& other) const {
    const std::optional<AtomId> last = own.lastAtom();
    if (!last || atoms.at(*last).kind != kind || own.coefficientOf(*last) != Polynomial(1)) {
        return std::nullopt;
    }
    const Polynomial withLeft = own.substitute(*last, atoms.at(*last).left);
    const Polynomial withRight = own.substitute(*last, atoms.at(*last).right);
    const auto isBeaten = [&](const Polynomial& side) {
        return rangeOf((other - side) * (kind == Atom::Kind::Max ? 1 : -1)).low >= 0;
    };
    return isBeaten(withRight) ? std::optional(withLeft) : isBeaten(withLeft) ? std::optional(withRight) : std::nullopt;
}

int Symbolic::depthOf(const Polynomial& polynomial) const {
    int depth = 0;
    for (const auto& [monomial, coefficient] : polynomial.terms()) {
        for (const AtomId atom : monomial) {
            depth = std::max(depth, atoms.at(atom).depth);
        }
    }
    return depth;
}

Polynomial Symbolic::choice(Atom::Kind kind, const Polynomial& left, const Polynomial& right) {
    const bool isMax = kind == Atom::Kind::Max;
    for (const auto& [own, other] : {std::tie(left, right), std::tie(right, left)}) {
        if (const std::optional<Polynomial> simpler = withoutBeatenChoice(kind, own, other)) {
            return choice(kind, *simpler, other);
        }
    }
    const Facts none(*this);
    if (none.proves(left - right)) {
        return isMax ? left : right;
    }
    if (none.proves(right - left)) {
        return isMax ? right : left;
    }
    const Interval a = rangeOf(left);
    const Interval b = rangeOf(right);
    return compound({.kind = kind,
                     .left = std::max(left, right),
                     .right = std::min(left, right),
                     .range = isMax ? Interval{std::max(a.low, b.low), std::max(a.high, b.high)}
                                    : Interval{std::min(a.low, b.low), std::min(a.high, b.high)}});
}

Polynomial Symbolic::quotient(const Polynomial& dividend, Wide divisor) {
    if (!dividend.isValid()) {
        return dividend;
    }
    Polynomial whole;
    Polynomial rest;
    for (const auto& [monomial, coefficient] : dividend.terms()) {
        const Wide part = monomial.empty() || coefficient % divisor == 0 ? floorDivide(coefficient, divisor) : 0;
        whole = whole + Polynomial(monomial, part);
        rest = rest + Polynomial(monomial, coefficient - part * divisor);
    }
    if (rest.constant()) {
        return whole;
    }
    Interval range = rangeOf(rest);
    range.low = range.low == -Interval::infinite ? range.low : floorDivide(range.low, divisor);
    range.high = range.high == Interval::infinite ? range.high : floorDivide(range.high, divisor);
    return whole + compound({.kind = Atom::Kind::Quotient, .left = rest, .right = divisor, .range = range});
}

Polynomial Symbolic::compound(Atom atom) {
    if (!atom.left.isValid() || !atom.right.isValid()) {
        return atom.left + atom.right;
    }
    AtomId id = std::max(atom.left.lastAtom(), atom.right.lastAtom()).value_or(AtomId{});
    id.serial = static_cast<uint32_t>(atoms.size());
    const auto [entry, isNew] = compounds.try_emplace({atom.kind, atom.left, atom.right}, id);
    const Polynomial self = Polynomial::of(entry->second);
    if (!isNew) {
        return self;
    }
    atom.depth = 1 + std::max(depthOf(atom.left), depthOf(atom.right));
    if (atom.kind == Atom::Kind::Quotient) {
        atom.bounds = {atom.left - self * atom.right, (self + 1) * atom.right - 1 - atom.left};
    } else {
        const Wide sign = atom.kind == Atom::Kind::Max ? 1 : -1;
        atom.bounds = {(self - atom.left) * sign, (self - atom.right) * sign};
    }
    atoms.emplace(id, std::move(atom));
    return self;
}

Interval Symbolic::rangeOf(const Polynomial& polynomial) const {
    if (!polynomial.isValid()) {
        return {};
    }
    Interval sum = {0, 0};
    for (const auto& [monomial, coefficient] : polynomial.terms()) {
        Interval term = {coefficient, coefficient};
        for (const AtomId atom : monomial) {
            term = term * atoms.at(atom).range;
        }
        sum = sum + term;
    }
    return sum;
}

Polynomial Symbolic::unlessEmpty(const Polynomial& extent) const {
    const std::optional<AtomId> last = extent.lastAtom();
    if (!last || atoms.at(*last).kind != Atom::Kind::Max || extent.coefficientOf(*last) != Polynomial(1)) {
        return extent;
    }
    const Atom& atom = atoms.at(*last);
    const Polynomial withLeft = extent.substitute(*last, atom.left);
    const Polynomial withRight = extent.substitute(*last, atom.right);
    if (rangeOf(withRight).high <= 0) {
        return unlessEmpty(withLeft);
    }
    return rangeOf(withLeft).high <= 0 ? unlessEmpty(withRight) : extent;
}

Polynomial Symbolic::inIteration(const Polynomial& polynomial, uint32_t iteration, const ValueSet& varying) {
    return polynomial.substitute([&](AtomId id) { return Polynomial::of(inIteration(id, iteration, varying)); });
}

AtomId Symbolic::inIteration(AtomId id, uint32_t iteration, const ValueSet& varying) {
    Atom atom = atoms.at(id);
    if (atom.kind != Atom::Kind::Value) {
        const Polynomial left = inIteration(atom.left, iteration, varying);
        const Polynomial right = inIteration(atom.right, iteration, varying);
        if (left == atom.left && right == atom.right) {
            return id;
        }
        return compound({.kind = atom.kind, .left = left, .right = right, .range = atom.range}).lastAtom().value_or(id);
    }
    if (!varying.contains(atom.value)) {
        return id;
    }
    const AtomId fresh = {iteration, id.position, id.serial};
    if (!atoms.contains(fresh)) {
        for (Polynomial& bound : atom.bounds) {
            bound = bound.substitute([&](AtomId other) {
                return Polynomial::of(other == id ? fresh : inIteration(other, iteration, varying));
            });
        }
        atoms.emplace(fresh, std::move(atom));
    }
    return fresh;
}

} // namespace arrayc::analysis
