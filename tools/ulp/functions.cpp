#include "functions.h"

#include <array>
#include <limits>

namespace ulp {
namespace {

/// As IEEE 754 has it. MPFR's gives +inf for -0.
int reciprocalRoot(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
    return mpfr_zero_p(x) ? mpfr_ui_div(result, 1, x, rounding) : mpfr_rec_sqrt(result, x, rounding);
}

/// NumPy's remainder, which has the sign of the divisor.
int flooredRemainder(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t rounding) {
    mpfr_fmod(result, x, y, rounding);
    if (mpfr_zero_p(result)) {
        return mpfr_copysign(result, result, y, rounding);
    }
    return mpfr_signbit(result) == mpfr_signbit(y) ? 0 : mpfr_add(result, result, y, rounding);
}

using enum Family;

constexpr std::array table = {
    Function{"sqrt", Root, 0.5, mpfr_sqrt},
    Function{"rsqrt", Root, 2, reciprocalRoot},
    Function{"cbrt", Root, 2, mpfr_cbrt},
    Function{"exp", Exponential, 2, mpfr_exp},
    Function{"exp2", Exponential, 2, mpfr_exp2},
    Function{"expm1", Exponential, 2, mpfr_expm1},
    Function{"log", Logarithm, 2, mpfr_log},
    Function{"log2", Logarithm, 2, mpfr_log2},
    Function{"log10", Logarithm, 2, mpfr_log10},
    Function{"log1p", Logarithm, 2, mpfr_log1p},
    Function{"sin", Periodic, 2, mpfr_sin},
    Function{"cos", Periodic, 2, mpfr_cos},
    Function{"tan", Periodic, 4, mpfr_tan},
    Function{"asin", Arc, 2, mpfr_asin},
    Function{"acos", Arc, 2, mpfr_acos},
    Function{"atan", Arc, 2, mpfr_atan},
    Function{"sinh", Exponential, 2, mpfr_sinh},
    Function{"cosh", Exponential, 2, mpfr_cosh},
    Function{"tanh", Exponential, 2, mpfr_tanh},
    Function{"erf", Error, 2, mpfr_erf},
    Function{"erfc", Error, 4, mpfr_erfc},
    Function{"atan2", Ratio, 2, nullptr, mpfr_atan2},
    Function{"hypot", Ratio, 2, nullptr, mpfr_hypot},
    Function{"pow", Power, 4, nullptr, mpfr_pow},
    Function{"divide", Ratio, 0.5, nullptr, mpfr_div},
    Function{"remainder", Ratio, 0.5, nullptr, flooredRemainder},
};

} // namespace

long double Function::exact(double x, double y) const {
    constexpr int precision = std::numeric_limits<long double>::digits;
    static_assert(precision >= 64, "the reference needs more bits than f64");
    MPFR_DECL_INIT(left, precision);
    MPFR_DECL_INIT(right, precision);
    MPFR_DECL_INIT(result, precision);
    mpfr_set_d(left, x, MPFR_RNDN);
    mpfr_set_d(right, y, MPFR_RNDN);
    if (unary != nullptr) {
        unary(result, left, MPFR_RNDN);
    } else {
        binary(result, left, right, MPFR_RNDN);
    }
    return mpfr_get_ld(result, MPFR_RNDN);
}

std::span<const Function> functions() {
    return table;
}

} // namespace ulp
