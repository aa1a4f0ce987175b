#pragma once

// The kinds of kernel. Each appends launches for a nest.

#include "gpu/nest.h"

namespace arrayc::gpu {

/// Suits every nest, and gives its results. It may change the nest, and may append further nests that serve it.
ir::Values launchGeneral(ir::Builder& builder, ir::OpId outermost, const analysis::Scatters& scatters);

/// A kernel for some nests and some sizes.
struct Tiling {
    /// Whether the sizes suit it.
    ir::ValueId suits;
    std::function<void()> launch;
};

/// Matrix products, convolutions, and whatever else reduces over rows of one array and columns of another.
std::optional<Tiling> tileProduct(ir::Builder& builder, const Nest& nest);
/// Stencils and transpositions.
std::optional<Tiling> tileWindows(ir::Builder& builder, const Nest& nest);

} // namespace arrayc::gpu
