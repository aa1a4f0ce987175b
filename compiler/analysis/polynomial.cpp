#include "analysis/polynomial.h"

#include <algorithm>

namespace arrayc::analysis {
namespace {

// Index expressions are far smaller. The limits keep integer arithmetic on data, such as hashes, cheap to analyse.
constexpr size_t maximumTerms = 32;
constexpr size_t maximumDegree = 8;
constexpr Wide maximumCoefficient = Wide{1} << 100;

/// Saturates at the infinite ends.
Wide multiplyEnds(Wide left, Wide right) {
    Wide product = 0;
    if (__builtin_mul_overflow(left, right, &product)) {
        return (left < 0) == (right < 0) ? Interval::infinite : -Interval::infinite;
    }
    return std::clamp(product, -Interval::infinite, Interval::infinite);
}

} // namespace

void Polynomial::addTerm(const Monomial& monomial, Wide coefficient) {
    const Wide sum = coefficients[monomial] += coefficient;
    if (sum == 0) {
        coefficients.erase(monomial);
    }
    if (sum > maximumCoefficient || sum < -maximumCoefficient || coefficients.size() > maximumTerms ||
        monomial.size() > maximumDegree) {
        valid = false;
        coefficients.clear();
    }
}

std::optional<Wide> Polynomial::constant() const {
    if (!valid || lastAtom()) {
        return std::nullopt;
    }
    return coefficients.empty() ? 0 : coefficients.begin()->second;
}

std::optional<AtomId> Polynomial::lastAtom() const {
    std::optional<AtomId> last;
    for (const auto& [monomial, coefficient] : coefficients) {
        if (!monomial.empty() && last < monomial.back()) {
            last = monomial.back();
        }
    }
    return last;
}

std::optional<Polynomial> Polynomial::coefficientOf(AtomId atom) const {
    Polynomial result;
    for (const auto& [monomial, coefficient] : coefficients) {
        Monomial rest = monomial;
        const size_t degree = std::erase(rest, atom);
        if (degree > 1) {
            return std::nullopt;
        }
        if (degree == 1) {
            result.addTerm(rest, coefficient);
        }
    }
    return result;
}

Polynomial Polynomial::substitute(llvm::function_ref<Polynomial(AtomId)> replacement) const {
    Polynomial result;
    result.valid = valid;
    for (const auto& [monomial, coefficient] : coefficients) {
        Polynomial term = coefficient;
        for (const AtomId atom : monomial) {
            term = term * replacement(atom);
        }
        result = result + term;
    }
    return result;
}

Polynomial Polynomial::substitute(AtomId atom, const Polynomial& replacement) const {
    return substitute([&](AtomId other) { return other == atom ? replacement : of(other); });
}

Polynomial operator+(Polynomial left, const Polynomial& right) {
    left.valid = left.valid && right.valid;
    for (const auto& [monomial, coefficient] : right.coefficients) {
        left.addTerm(monomial, coefficient);
    }
    return left;
}

Polynomial operator*(const Polynomial& left, const Polynomial& right) {
    Polynomial product;
    product.valid = left.valid && right.valid;
    for (const auto& [first, firstCoefficient] : left.coefficients) {
        for (const auto& [second, secondCoefficient] : right.coefficients) {
            Monomial monomial;
            std::ranges::merge(first, second, std::back_inserter(monomial));
            product.addTerm(monomial, multiplyEnds(firstCoefficient, secondCoefficient));
        }
    }
    return product;
}

Interval operator+(Interval left, Interval right) {
    constexpr Wide infinite = Interval::infinite;
    return {left.low == -infinite || right.low == -infinite ? -infinite
                                                            : std::clamp(left.low + right.low, -infinite, infinite),
            left.high == infinite || right.high == infinite ? infinite
                                                            : std::clamp(left.high + right.high, -infinite, infinite)};
}

Interval operator*(Interval left, Interval right) {
    const auto [low, high] = std::minmax({multiplyEnds(left.low, right.low), multiplyEnds(left.low, right.high),
                                          multiplyEnds(left.high, right.low), multiplyEnds(left.high, right.high)});
    return {low, high};
}

Wide floorDivide(Wide dividend, Wide divisor) {
    return dividend / divisor - (dividend % divisor < 0 ? 1 : 0);
}

} // namespace arrayc::analysis
