#pragma once

#include "error.h"
#include "functions.h"

#include <string>

namespace ulp {

/// The largest error of a one-argument function over all 2^32 `f32` inputs, against the C library's `f64` result.
/// It takes AVX2, and the vector functions of glibc 2.35 or later.
Worst measureEveryInput(const std::string& library, const Function& function);

} // namespace ulp
