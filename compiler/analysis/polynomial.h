#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

namespace arrayc::analysis {

/// Holds every value of every integer type, with room for arithmetic.
using Wide = __int128;

/// An unknown integer. An atom's bounds mention only atoms that sort before it, so a proof can eliminate the last.
struct AtomId {
    /// 0, or the particular iteration of a loop that the atom belongs to.
    uint32_t iteration = 0;
    /// Where in the function it is defined.
    uint32_t position = 0;
    uint32_t serial = 0;

    auto operator<=>(const AtomId&) const = default;
};

/// Sorted, with repeats.
using Monomial = std::vector<AtomId>;

/// A sum of products of atoms, in exact integers.
class Polynomial {
public:
    // NOLINTNEXTLINE(google-explicit-constructor): a number is a polynomial.
    Polynomial(Wide constant = 0) { addTerm({}, constant); }
    Polynomial(const Monomial& monomial, Wide coefficient) { addTerm(monomial, coefficient); }
    static Polynomial of(AtomId atom) { return {{atom}, 1}; }

    [[nodiscard]] const std::map<Monomial, Wide>& terms() const { return coefficients; }
    /// False once a coefficient or the number of terms has outgrown its limit. Nothing may be concluded then.
    [[nodiscard]] bool isValid() const { return valid; }
    [[nodiscard]] std::optional<Wide> constant() const;
    [[nodiscard]] std::optional<AtomId> lastAtom() const;
    /// `c`, where this is `c * atom + rest` and neither has the atom.
    [[nodiscard]] std::optional<Polynomial> coefficientOf(AtomId atom) const;
    [[nodiscard]] Polynomial substitute(llvm::function_ref<Polynomial(AtomId)> replacement) const;
    [[nodiscard]] Polynomial substitute(AtomId atom, const Polynomial& replacement) const;

    friend Polynomial operator+(Polynomial left, const Polynomial& right);
    friend Polynomial operator*(const Polynomial& left, const Polynomial& right);
    friend Polynomial operator-(const Polynomial& left, const Polynomial& right) { return left + right * -1; }
    auto operator<=>(const Polynomial&) const = default;

private:
    void addTerm(const Monomial& monomial, Wide coefficient);

    std::map<Monomial, Wide> coefficients;
    bool valid = true;
};

/// Both ends belong to it. An end at `infinite` stands for anything beyond.
struct Interval {
    static constexpr Wide infinite = Wide{1} << 120;
    Wide low = -infinite;
    Wide high = infinite;

    [[nodiscard]] bool within(Interval other) const { return low >= other.low && high <= other.high; }
};

Interval operator+(Interval left, Interval right);
Interval operator*(Interval left, Interval right);

/// Rounds down; the divisor is positive.
Wide floorDivide(Wide dividend, Wide divisor);

} // namespace arrayc::analysis
