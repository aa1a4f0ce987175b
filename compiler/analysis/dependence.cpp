#include "analysis/dependence.h"

#include "analysis/effects.h"
#include "ir/loops.h"

#include <algorithm>

namespace arrayc::analysis {

using namespace ir;

namespace {

/// A larger constant stride or offset could wrap around to an index that is in range.
constexpr Wide largestStride = Wide{1} << 32;
constexpr Wide largestOffset = Wide{1} << 56;

bool hasPlainStrides(const Polynomial& index) {
    return index.isValid() && std::ranges::all_of(index.terms(), [](const auto& term) {
               const Wide largest = term.first.empty() ? largestOffset : largestStride;
               return term.second <= largest && term.second >= -largest;
           });
}

/// What is left of `polynomial` without its terms that are multiples of `factor` times `scale`.
Polynomial remainder(const Polynomial& polynomial, const Monomial& factor, Wide scale) {
    Polynomial rest;
    for (const auto& [monomial, coefficient] : polynomial.terms()) {
        if (monomial.empty() && factor.empty()) {
            rest = rest + coefficient % scale;
        } else if (coefficient % scale != 0 || !std::ranges::includes(monomial, factor)) {
            rest = rest + Polynomial(monomial, coefficient);
        }
    }
    return rest;
}

/// Whether the distance between two indices is no multiple of one of its strides, as with `j * n + i`.
bool fallsBetweenStrides(const Facts& facts, const Polynomial& distance) {
    return std::ranges::any_of(distance.terms(), [&](const auto& term) {
        Monomial factor = term.first;
        const Wide scale = term.second;
        if (std::erase_if(factor, [](AtomId atom) { return atom.iteration != 0; }) == 0 || scale < 0) {
            return false;
        }
        const Polynomial stride(factor, scale);
        const Polynomial rest = remainder(distance, factor, scale);
        return facts.provesNonZero(rest) && facts.proves(stride - 1 - rest) && facts.proves(stride - 1 + rest);
    });
}

} // namespace

ValueSet varyingIn(const Function& function, OpId loop) {
    ValueSet varying;
    walk(function, loop, [&](OpId id) {
        const Op& op = function[id];
        const bool repeatable = isPure(op.code) || (op.code == Opcode::Load && !function.isMutable(op.operands[0]));
        if (!repeatable || std::ranges::any_of(op.operands, [&](ValueId value) { return varying.contains(value); })) {
            varying.insert(op.results.begin(), op.results.end());
        }
        for (const RegionId region : op.regions) {
            varying.insert(function[region].parameters.begin(), function[region].parameters.end());
        }
    });
    return varying;
}

Footprint::Footprint(Symbolic& symbolic, const Facts& facts, OpId loop)
    : symbolic(&symbolic), index(symbolic.function.indexOf(symbolic.function[loop])),
      count(symbolic.function[loop].operands[0]), varying(varyingIn(symbolic.function, loop)) {
    const Function& function = symbolic.function;
    const Op& op = function[loop];
    walkWithFacts(function, op.body(), facts.inside(op, op.body()), [&](OpId id, const Facts& known) {
        const Op& nested = function[id];
        if (touchesArray(function, nested) && !varying.contains(nested.operands[0])) {
            accesses[nested.operands[0]].push_back({id, known});
        }
    });
}

std::optional<Reducer> Footprint::onlyAccumulates(ValueId array) const {
    const Function& function = symbolic->function;
    const std::vector<Reducer>& first = function[accesses.at(array).front().op].reducers;
    const bool same = std::ranges::all_of(accesses.at(array),
                                          [&](const Access& access) { return function[access.op].reducers == first; });
    return same && !first.empty() ? std::optional(first.front()) : std::nullopt;
}

/// A bit for each axis on which every access has the loop's index. That is the usual case, and needs no proof.
unsigned Footprint::ownAxes(ValueId array) const {
    const Function& function = symbolic->function;
    unsigned common = ~0U;
    for (const Access& access : accesses.at(array)) {
        const Op& op = function[access.op];
        unsigned own = 0;
        for (size_t axis = 0; isAccess(op.code) && axis < function.typeOf(array).rank; ++axis) {
            own |= op.operands[axis + 1] == index ? 1U << axis : 0;
        }
        common &= own;
    }
    return common;
}

std::optional<std::pair<OpId, OpId>> Footprint::conflict(ValueId array, const Footprint& other,
                                                         ValueId otherArray) const {
    const Function& function = symbolic->function;
    if (!accesses.contains(array) || !other.accesses.contains(otherArray)) {
        return std::nullopt;
    }
    if ((ownAxes(array) & other.ownAxes(otherArray)) != 0) {
        return std::nullopt;
    }
    for (const Access& mine : accesses.at(array)) {
        for (const Access& theirs : other.accesses.at(otherArray)) {
            if ((changesArray(function[mine.op]) || changesArray(function[theirs.op])) && !apart(mine, other, theirs)) {
                return std::pair(mine.op, theirs.op);
            }
        }
    }
    return std::nullopt;
}

/// The `shift` of a place `(index + shift) % count`, which is another in each iteration. Else none.
ValueId Footprint::rotationOf(ValueId place) const {
    const Function& function = symbolic->function;
    const Op* remainder = function.definedBy(place, Opcode::Modulo);
    if (remainder == nullptr || remainder->operands[1] != count) {
        return {};
    }
    const ValueId sum = remainder->operands[0];
    const ValueId shift = shiftFrom(function, sum, index);
    return shift && function.definitionOf(sum)->exact && !varying.contains(shift) ? shift : ValueId{};
}

// Two accesses are apart if, whichever of the two iterations comes first, their indices differ on some axis.
bool Footprint::apart(const Access& mine, const Footprint& other, const Access& theirs) const {
    const Function& function = symbolic->function;
    if (!isAccess(function[mine.op].code) || !isAccess(function[theirs.op].code)) {
        return false;
    }
    const Values myIndices = function.indicesOf(function[mine.op]);
    const Values theirIndices = function.indicesOf(function[theirs.op]);
    for (size_t axis = 0; axis < myIndices.size(); ++axis) {
        const ValueId shift = rotationOf(myIndices[axis]);
        if ((myIndices[axis] == index && theirIndices[axis] == other.index) ||
            (shift && shift == other.rotationOf(theirIndices[axis]) && count == other.count)) {
            return true;
        }
    }
    const uint32_t first = symbolic->newIteration();
    const uint32_t second = symbolic->newIteration();
    const auto distance = [&](ValueId from, ValueId to) {
        const Polynomial start = symbolic->inIteration(symbolic->ofIndex(from), first, varying);
        return symbolic->inIteration(symbolic->ofIndex(to), second, other.varying) - start;
    };
    Facts both(*symbolic);
    both.addFromIteration(mine.facts, first, varying);
    both.addFromIteration(theirs.facts, second, other.varying);
    const auto differWhen = [&](Wide direction) {
        const Polynomial later = distance(index, other.index) * direction - 1;
        if (symbolic->rangeOf(later).high < 0) {
            return true;
        }
        Facts facts = both;
        facts.assumeNonNegative(later);
        for (size_t axis = 0; axis < myIndices.size(); ++axis) {
            const Polynomial gap = distance(myIndices[axis], theirIndices[axis]);
            if (hasPlainStrides(gap) && (facts.provesNonZero(gap) || fallsBetweenStrides(facts, gap))) {
                return true;
            }
        }
        return false;
    };
    return differWhen(1) && differWhen(-1);
}

} // namespace arrayc::analysis
