#pragma once

// How the loops of loop IR are run. Nothing here depends on the instruction set or on the number of threads. A user's
// directives come first (`directives.h`), and then these passes, in this order.

#include "ir/schedule.h"

namespace arrayc::schedule {

/// Marks, on each path through the nests that has no vector loop yet, the loop that gains most from running in lanes,
/// if one does. Gives those.
std::vector<ir::OpId> chooseVectorLoops(ir::Function& function);

/// Marks what the schedule left alone: vector loops, loops for threads, and stores that bypass the caches. Gives the
/// directives that would make the same marks.
std::vector<ir::Directive> chooseMarks(ir::Function& function);

/// Gives the tiles that are whole a version with constant counts, where their loops are vectorised or unrolled.
void versionTiles(ir::Function& function);

/// Puts the loops that are marked for threads into `Parallel` operations. Reductions are taken in chunks that the sizes
/// fix.
void distribute(ir::Function& function);

/// Makes long sums of floats add up blocks of their terms first.
void blockSums(ir::Function& function);

/// Writes out the iterations of the loops that are marked for that.
void unrollMarked(ir::Function& function);

/// Whether the loop has too little work for threads, whatever the sizes.
bool isSmallForCertain(const ir::Function& function, ir::OpId loop);

} // namespace arrayc::schedule
