#pragma once

// How the arrays that a C caller passes lie in memory, and the checks of that.

#include "check/tensor.h"

namespace arrayc::check {

struct Layout {
    bool columnMajor = false;
    /// In bytes.
    int64_t alignment = 1;
    /// The pointer to the strides, if the caller gives them.
    ValueId strides;
};

/// The array at `pointer`, after checking that there can be one. `name` is empty for a result without one.
Tensor viewArgument(Context& context, ir::Role role, const std::string& name, ValueId pointer, const TypeValue& type,
                    const Layout& layout = {});

/// Checks that no two elements of these arrays share a byte.
void checkWrittenOverlap(Context& context, const Values& written);

} // namespace arrayc::check
