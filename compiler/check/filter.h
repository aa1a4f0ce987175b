#pragma once

#include "check/tensor.h"

namespace arrayc::check {

/// The elements of `source` where `mask`, which has its shape, is true; in row-major order.
Tensor filter(Context& context, const Tensor& source, const Tensor& mask);
/// Where a `bool` vector is true.
Tensor truePositions(Context& context, const Tensor& mask);

} // namespace arrayc::check
