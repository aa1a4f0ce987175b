#pragma once

// Reductions and scans with an operator that is associative, but need not commute.

#include "check/tensor.h"

namespace arrayc::check {

/// It works on several scalars at once, one for each array.
struct Monoid {
    Values identity;
    std::function<Values(const Values&, const Values&)> combine;
    /// Whether combining is so cheap that waiting for it is the limit. A scan then does more of it, in shorter chains.
    bool scansInGroups = false;
};

// The arrays have one shape, and the types of the identity. A long vector is taken in chunks, on any threads.

/// The results lack the axis.
std::vector<Tensor> foldAlong(Context& context, const Monoid& monoid, const std::vector<Tensor>& arrays, size_t axis);
/// Each element of the results includes its own.
std::vector<Tensor> scanAlong(Context& context, const Monoid& monoid, const std::vector<Tensor>& arrays, size_t axis);

} // namespace arrayc::check
