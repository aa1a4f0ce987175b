#pragma once

#include <vector>

namespace ulp {

/// For each exponent from 0 to `maximumExponent`, numbers of `digits` bits that come closest to a multiple of pi/2.
/// They cancel the most bits in the reduction of an angle.
std::vector<double> closestToQuarterTurns(int digits, int maximumExponent);

} // namespace ulp
