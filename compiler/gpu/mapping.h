#pragma once

// Which loops go to blocks and which to threads.
//
// The levels of a nest are marked for blocks. If they are marked for threads too, each thread takes whole iterations.
// Else a *team* of threads takes each iteration, and shares the inner loops that are marked for threads.

#include "gpu/nest.h"

namespace arrayc::gpu {

/// The outermost loop of each nest that is marked, and is no launch yet.
std::vector<ir::OpId> findNests(const ir::Function& function);

/// Marks the nests that have no marks yet, and completes the marks of the others.
void mapNests(ir::Function& function);
/// The same for one nest without scatters.
void mapNest(ir::Function& function, ir::OpId outermost);

} // namespace arrayc::gpu
