#include "arguments.h"

#include "angles.h"

#include <cmath>
#include <cstring>
#include <limits>
#include <numbers>
#include <random>

namespace ulp {
namespace {

/// Arguments are made with spare bits, and rounded once.
using Real = long double;

constexpr Real pi = std::numbers::pi_v<Real>;
constexpr Real ln2 = std::numbers::ln2_v<Real>;
constexpr Real sqrt2 = std::numbers::sqrt2_v<Real>;

template <typename Float>
class Sampler {
public:
    /// A fifth are any bits, two fifths cover the range where the function varies, and the rest crowd its hard places.
    Float argument(Family family) {
        const Real share = uniform(0, 5);
        if (share < 1) {
            return anyBits();
        }
        const Real magnitude = share < 3 ? dense(family) : near(hardPlace(family));
        return static_cast<Float>(uniform(0, 1) < negativeShare(family) ? -magnitude : magnitude);
    }

    /// Independent operands seldom give a result in range, so most second ones are made to.
    Float partner(Family family, Float x) {
        if (uniform(0, 4) < 1) {
            return argument(family);
        }
        if (family == Family::Ratio) {
            const Real ratio = oneOf(
                {uniform(0, 3), logUniform(-digits, digits), near(oneOf({0.5, 1, 2})), near(1 / integer(1, 1000))});
            return static_cast<Float>(x * ratio * oneOf({-1, 1}));
        }
        const Real resultExponent = oneOf({uniform(lowest, highest), uniform(-2, 2), near(edgeExponent())});
        const Real power = resultExponent / std::log2(std::abs(Real{x}));
        return static_cast<Float>(x < 0 ? std::round(power) : oneOf({power, power, power, integer(-16, 16) / 2}));
    }

private:
    using Limits = std::numeric_limits<Float>;
    static constexpr int digits = Limits::digits;
    /// The exponents of the smallest subnormal, of the smallest normal number, and of the first that overflows.
    static constexpr int lowest = Limits::min_exponent - digits;
    static constexpr int lowestNormal = Limits::min_exponent - 1;
    static constexpr int highest = Limits::max_exponent;

    Real uniform(Real low, Real high) { return low + (high - low) * std::ldexp(static_cast<Real>(random()), -64); }
    Real integer(Real low, Real high) { return std::floor(uniform(low, high + 1)); }
    Real logUniform(Real lowExponent, Real highExponent) { return std::exp2(uniform(lowExponent, highExponent)); }
    Real oneOf(std::initializer_list<Real> choices) { return choices.begin()[random() % choices.size()]; }

    Float anyBits() {
        const uint64_t bits = random();
        Float number = 0;
        std::memcpy(&number, &bits, sizeof number);
        return number;
    }

    /// At any distance from a fraction of a unit in the last place to a few percent.
    Real near(Real place) { return place * (1 + uniform(-1, 1) * logUniform(-digits - 1, -4)); }

    /// Where a result becomes zero, subnormal or infinite, and where half of it overflows.
    Real edgeExponent() { return oneOf({lowest - 1, lowest, lowestNormal, highest - 1, highest, highest + 1}); }

    static Real negativeShare(Family family) {
        return family == Family::Root || family == Family::Logarithm || family == Family::Power ? 0.125 : 0.5;
    }

    Real dense(Family family) {
        const Real small = logUniform(-digits - 4, 1);
        switch (family) {
        case Family::Exponential:
            return oneOf({small, uniform(0, 2), uniform(0, digits), uniform(0, 2 - lowest)});
        case Family::Periodic:
            return oneOf({small, uniform(0, 2 * pi), logUniform(0, 24), logUniform(0, 24)});
        case Family::Arc:
            return oneOf({small, uniform(0, 1), uniform(0, 1), logUniform(-1, 4), logUniform(0, digits + 4)});
        case Family::Error:
            return oneOf({small, uniform(0, 2), uniform(0, 6), uniform(0, std::sqrt(-lowest * ln2))});
        default:
            return oneOf({small, uniform(0, 1), uniform(0.5, 4), logUniform(-20, 20), logUniform(lowest, highest)});
        }
    }

    /// Zeros, poles, the edges of the range, and where the library changes its reduction or its polynomial.
    Real hardPlace(Family family) {
        if (uniform(0, 10) < 1) {
            return oneOf({logUniform(lowest, lowestNormal), Limits::min(), Limits::max(), std::sqrt(Limits::min()),
                          std::sqrt(Limits::max())});
        }
        const Real power = std::exp2(oneOf({0, integer(-4, 4), integer(lowest, highest)}));
        switch (family) {
        case Family::Exponential: {
            const Real quarters = oneOf({integer(1, 16), integer(1, 4 * digits), integer(1, -4 * lowest)}) / 4;
            return oneOf({quarters, quarters, edgeExponent()}) * oneOf({1, ln2, ln2}) + oneOf({0, 0, 0, 0, 0.625});
        }
        case Family::Logarithm:
            return oneOf({power, power * sqrt2, power * sqrt2 - 1, power - 1, std::pow(10.0L, integer(-30, 30))});
        case Family::Periodic:
            return oneOf({std::floor(logUniform(0, 23)) * pi / 4, std::floor(logUniform(0, 22)) * pi / 2,
                          std::exp2(integer(14, 22))});
        case Family::Arc:
            return oneOf({0.5, 1, 2, sqrt2 / 2, std::sin(1.0L), std::cos(1.0L), std::tan(0.5L), std::tan(1.0L)});
        case Family::Error:
            return oneOf({integer(1, 24) / 4, std::sqrt(std::abs(edgeExponent()) * ln2 - 3)});
        default:
            return power * oneOf({1, sqrt2});
        }
    }

    std::mt19937_64 random{1};
};

template <typename Float>
std::vector<Float> specialValues(Family family) {
    using Limits = std::numeric_limits<Float>;
    std::vector<Float> magnitudes = {0, 0.25, 0.5, 1, 1.5, 2, 3, 27, 1000, 1e10};
    for (const Float edge : {Limits::denorm_min(), Limits::min(), Float{1}, 2 / Limits::epsilon(), Limits::max()}) {
        magnitudes.insert(magnitudes.end(), {std::nextafter(edge, Float{0}), edge, std::nextafter(edge, 2 * edge)});
    }
    magnitudes.insert(magnitudes.end(), {Limits::max() / 2, Limits::infinity(), Limits::quiet_NaN()});
    if (family == Family::Periodic) {
        for (const double angle : closestToQuarterTurns(Limits::digits, Limits::max_exponent)) {
            magnitudes.push_back(static_cast<Float>(angle));
        }
    }
    std::vector<Float> values;
    for (const Float magnitude : magnitudes) {
        values.insert(values.end(), {magnitude, -magnitude});
    }
    return values;
}

} // namespace

template <typename Float>
Arguments<Float> argumentsFor(Family family, size_t count) {
    Arguments<Float> arguments;
    const std::vector<Float> specials = specialValues<Float>(family);
    for (const Float y : family < Family::Power ? std::vector<Float>{0} : specials) {
        arguments.x.insert(arguments.x.end(), specials.begin(), specials.end());
        arguments.y.resize(arguments.x.size(), y);
    }
    Sampler<Float> sampler;
    for (size_t drawn = 0; drawn < count; ++drawn) {
        arguments.x.push_back(sampler.argument(family));
        arguments.y.push_back(family < Family::Power ? 0 : sampler.partner(family, arguments.x.back()));
    }
    return arguments;
}

template Arguments<float> argumentsFor(Family family, size_t count);
template Arguments<double> argumentsFor(Family family, size_t count);

} // namespace ulp
