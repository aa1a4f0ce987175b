#pragma once

// Which loops go to blocks and which to threads.
//
// The levels of a nest are marked for blocks. If they are marked for threads too, each thread takes whole iterations.
// Else a *team* of threads takes each iteration, and shares the inner loops that are marked for threads.

#include "gpu/nest.h"

namespace arrayc::gpu {

/// Of one nest. OpenCL promises 1,024 bytes of arguments, and an array takes 16.
constexpr int64_t mostArrays = 56;

/// How many arrays the kernel of a nest may need: those from outside, its own, and two for each result.
int64_t countArrays(const ir::Function& function, ir::OpId loop);

/// The outermost loop of each nest that is marked, and is no launch yet.
std::vector<ir::OpId> findNests(const ir::Function& function);

/// Marks the nests that have no marks yet, and completes the marks of the others.
void mapNests(ir::Function& function);
/// The same for one nest without scatters.
void mapNest(ir::Function& function, ir::OpId outermost);

/// The loops that the threads of a team share. Each may be the outermost of several that are shared as one.
struct SharedLoops {
    std::vector<ir::OpId> loops;
    /// The loops and branches around them, which all threads of a block must take alike.
    std::vector<ir::OpId> around;
    /// Whether those depend on the iteration, so that a team must be a whole block.
    bool needsWholeBlock = false;
};

SharedLoops findSharedLoops(const Nest& nest, const schedule::Scatters& scatters);

/// With the loops directly inside it that are marked for threads.
Nest sharedNestAt(ir::Function& function, ir::OpId loop, const schedule::Scatters& scatters);

/// Appends the base-2 logarithm of the size of a team. The sizes fix it.
ir::ValueId chooseTeamBits(ir::Builder& builder, const Nest& nest, const SharedLoops& shared,
                           const schedule::Scatters& scatters);

/// Whether neighbouring iterations of `loop` use neighbouring elements, where those of the nest do not.
bool goesAlongRows(const Nest& nest, ir::OpId loop);

/// Whether the updates that may collide in the loop give the same result in any order.
bool scattersExactly(const ir::Function& function, ir::OpId loop, const schedule::Scatters& scatters);

} // namespace arrayc::gpu
