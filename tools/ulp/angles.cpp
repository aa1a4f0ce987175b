#include "angles.h"

#include <cmath>
#include <cstdint>
#include <mpfr.h>
#include <utility>

namespace ulp {
namespace {

/// Enough for the largest exponent of an `f64`, and twice its significand after the point.
constexpr int precision = 1300;

/// The largest denominator below `limit` among the convergents of 2^exponent / (pi/2). No smaller integer, times that
/// ratio, is closer to an integer.
uint64_t bestMultiplier(int exponent, uint64_t limit) {
    MPFR_DECL_INIT(rest, precision);
    mpfr_const_pi(rest, MPFR_RNDN);
    mpfr_ui_div(rest, 2, rest, MPFR_RNDN);
    mpfr_mul_2si(rest, rest, exponent, MPFR_RNDN);
    uint64_t previous = 0;
    uint64_t denominator = 1;
    while (true) {
        mpfr_frac(rest, rest, MPFR_RNDN);
        mpfr_ui_div(rest, 1, rest, MPFR_RNDN);
        const uint64_t term = mpfr_get_ui(rest, MPFR_RNDZ);
        if (term > (limit - 1 - previous) / denominator) {
            return denominator;
        }
        previous = std::exchange(denominator, term * denominator + previous);
    }
}

} // namespace

std::vector<double> closestToQuarterTurns(int digits, int maximumExponent) {
    std::vector<double> angles;
    for (int exponent = 1 - digits; exponent <= maximumExponent - digits; ++exponent) {
        const uint64_t multiplier = bestMultiplier(exponent, uint64_t{1} << digits);
        angles.push_back(std::ldexp(static_cast<double>(multiplier), exponent));
    }
    return angles;
}

} // namespace ulp
