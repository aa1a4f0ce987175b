#pragma once

#include "run/array.h"

namespace arrayc::run {

/// The text that `print` gives for the array, or for the scalar, in NumPy 2.3 and later with its default options.
std::string display(const Array& array);

} // namespace arrayc::run
