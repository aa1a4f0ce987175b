#pragma once

#include "functions.h"

#include <vector>

namespace ulp {

template <typename Float>
struct Arguments {
    std::vector<Float> x;
    std::vector<Float> y;
};

/// The special values, in every pair if the family takes two, and then `count` random ones, the same on every run.
/// Their kinds are mixed, so that a vector has lanes on the fast path and lanes off it.
template <typename Float>
Arguments<Float> argumentsFor(Family family, size_t count);

} // namespace ulp
