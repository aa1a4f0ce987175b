#pragma once

// What an error in units in the last place (ULP) is.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

namespace ulp {

/// The largest error of a function, and arguments that give it.
struct Worst {
    double error = 0;
    double x = 0;
    double y = 0;
};

/// 2^-e, for a normal magnitude in [2^e, 2^(e + 1)).
inline long double inverseBinade(long double magnitude) {
    return std::scalbn(1.0L, -std::ilogb(magnitude));
}

/// The same in a form that vectorises.
inline double inverseBinade(double magnitude) {
    const uint64_t exponent = std::bit_cast<uint64_t>(magnitude) >> 52;
    return std::bit_cast<double>((2046 - exponent) << 52);
}

/// The unit is the gap between the two `Float`s around `exact`. A wrong sign, infinity or NaN is an infinite error, and
/// so is anything but zero where the exact result is zero.
template <typename Float, typename Wide>
[[gnu::always_inline]] inline double errorOf(Float result, Wide exact) {
    using Limits = std::numeric_limits<Float>;
    constexpr Wide infinity = std::numeric_limits<Wide>::infinity();
    const Wide got = result;
    const Wide magnitude = std::abs(exact);
    const Wide scale = inverseBinade(std::clamp<Wide>(magnitude, Limits::min(), Limits::max())) / Limits::epsilon();
    const Wide distance = std::abs(got - exact) * scale;

    // From half a unit above the largest number, the rounded result is infinite.
    const bool overflows = (magnitude - Limits::max()) * scale >= Wide{0.5};
    const bool bothInfinite = overflows && std::abs(got) == infinity;
    const bool sameSign = std::signbit(got) == std::signbit(exact);
    const bool isClose = distance < infinity && (exact != 0 || got == 0);
    const bool bothNan = std::isnan(got) && std::isnan(exact);
    const Wide error = sameSign && isClose ? distance : infinity;
    return static_cast<double>(bothNan || (sameSign && bothInfinite) ? 0 : error);
}

} // namespace ulp
