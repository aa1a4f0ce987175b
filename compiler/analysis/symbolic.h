#pragma once

#include "analysis/polynomial.h"
#include "ir/walk.h"

namespace arrayc::analysis {

struct Atom {
    enum class Kind : uint8_t { Value, Min, Max, Quotient };

    Kind kind = Kind::Value;
    /// Of a `Value` atom: what it stands for.
    ir::ValueId value;
    /// Of the others. A quotient's `right` is a positive constant.
    Polynomial left;
    Polynomial right;
    /// How many levels of atoms are inside it.
    int depth = 0;
    Interval range;
    /// Each is linear in this atom, and never negative.
    std::vector<Polynomial> bounds;
};

/// `Wrapping` describes a value only where overflow is proved absent. `Ideal` also takes that for granted in `i64` sums
/// and products of sizes and indices, which could wrap only with more elements than any memory holds.
enum class Arithmetic : uint8_t { Wrapping, Ideal };

/// The integers of a function, as polynomials. It stays right while passes replace values by equal ones.
class Symbolic {
public:
    Symbolic(const ir::Function& function, Arithmetic arithmetic);

    const ir::Function& function;

    const Polynomial& of(ir::ValueId value);
    /// The same, but right only modulo 2^64, whatever is multiplied. That suits an index that has passed its check.
    Polynomial ofIndex(ir::ValueId value);
    [[nodiscard]] const Atom& operator[](AtomId id) const { return atoms.at(id); }
    [[nodiscard]] Interval rangeOf(const Polynomial& polynomial) const;
    /// What an extent is unless it is empty: `n - 2` for `max(n - 2, 0)`.
    [[nodiscard]] Polynomial unlessEmpty(const Polynomial& extent) const;
    /// Whether nothing but sizes and loop indices goes into it. Data does not count, however narrow its type.
    bool isMadeOfSizes(const Polynomial& polynomial);

    /// A name for one iteration of one loop.
    uint32_t newIteration() { return ++iterations; }
    /// The same in that iteration: with fresh atoms, which sort after all earlier ones, for what varies.
    Polynomial inIteration(const Polynomial& polynomial, uint32_t iteration, const ir::ValueSet& varying);

private:
    void number(ir::RegionId region);
    std::optional<Polynomial> describe(const ir::Op& op);

    bool isModest(const ir::Op& op, const Polynomial& result);
    Polynomial unknown(ir::ValueId value);
    [[nodiscard]] std::optional<Polynomial> withoutBeatenChoice(Atom::Kind kind, const Polynomial& own,
                                                                const Polynomial& other) const;
    [[nodiscard]] int depthOf(const Polynomial& polynomial) const;
    Polynomial choice(Atom::Kind kind, const Polynomial& left, const Polynomial& right);
    Polynomial quotient(const Polynomial& dividend, Wide divisor);
    Polynomial compound(Atom atom);
    AtomId inIteration(AtomId id, uint32_t iteration, const ir::ValueSet& varying);

    Arithmetic arithmetic;
    uint32_t iterations = 0;
    std::unordered_map<ir::ValueId, uint32_t> positions;
    /// The count of the loop, or the extent of the `Build`, that each index belongs to.
    std::unordered_map<ir::ValueId, ir::ValueId> counts;
    std::unordered_map<ir::ValueId, Polynomial> known;
    std::unordered_map<ir::ValueId, Polynomial> knownIndices;
    std::map<AtomId, Atom> atoms;
    std::map<std::tuple<Atom::Kind, Polynomial, Polynomial>, AtomId> compounds;
};

} // namespace arrayc::analysis
