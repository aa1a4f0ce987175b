#pragma once

#include <mpfr.h>
#include <span>
#include <string_view>

namespace ulp {

/// Functions of one family are hard at the same arguments. Those from `Power` on take two.
enum class Family { Root, Exponential, Logarithm, Periodic, Arc, Error, Power, Ratio };

struct Function {
    std::string_view name;
    Family family;
    /// The largest error that the language allows, in ULP.
    double bound;
    /// One of these is the function in MPFR.
    int (*unary)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t) = nullptr;
    int (*binary)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t) = nullptr;

    /// MPFR's result, rounded to the 64 bits of a `long double`.
    [[nodiscard]] long double exact(double x, double y) const;
};

/// Those of `functions.arr`.
std::span<const Function> functions();

} // namespace ulp
