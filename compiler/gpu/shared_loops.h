#pragma once

// The inner loops of a nest that a team of threads shares, and how large such a team is.

#include "gpu/nest.h"

namespace arrayc::gpu {

/// The loops that the threads of a team share. Each may be the outermost of several that are shared as one.
struct SharedLoops {
    std::vector<ir::OpId> loops;
    /// The loops and branches around them, which all threads of a block must take alike.
    std::vector<ir::OpId> around;
    /// Whether those depend on the iteration, so that a team must be a whole block.
    bool needsWholeBlock = false;
};

/// The loops that pass a test, as far as all threads of a block reach them alike.
SharedLoops findSharedLoops(const Nest& nest, const analysis::Scatters& scatters,
                            llvm::function_ref<bool(const ir::Op&)> isWanted);
/// Those that are marked for threads.
SharedLoops findSharedLoops(const Nest& nest, const analysis::Scatters& scatters);

/// With the loops directly inside it that are marked for threads.
Nest sharedNestAt(ir::Function& function, ir::OpId loop, const analysis::Scatters& scatters);

/// Appends the base-2 logarithm of the size of a team. The sizes fix it.
ir::ValueId chooseTeamBits(ir::Builder& builder, const Nest& nest, const SharedLoops& shared,
                           const analysis::Scatters& scatters);

/// Whether neighbouring iterations of `loop` use neighbouring elements, where those of the nest do not.
bool goesAlongRows(const Nest& nest, ir::OpId loop);

} // namespace arrayc::gpu
