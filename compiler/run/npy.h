#pragma once

// NumPy's `.npy` files, as `numpy.lib.format` describes them.

#include "run/array.h"

namespace arrayc::run {

/// Takes versions 1 to 3, either order of axes and either byte order. The text of a `Failure` is about "it".
Array readNpy(std::string_view file);

std::string writeNpy(const Array& array);

} // namespace arrayc::run
