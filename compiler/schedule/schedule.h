#pragma once

// How the loops of loop IR are run. Nothing here depends on the instruction set or on the number of threads.

#include "ir/function.h"

namespace arrayc::schedule {

/// Marks, on each path through the nests, the loop that gains most from running in the lanes of vectors, if one does.
void chooseVectorLoops(ir::Function& function);

/// Puts the outermost independent loops into `Parallel` operations. Reductions are taken in chunks that the sizes fix.
void distribute(ir::Function& function);

/// Makes long sums of floats add up blocks of their terms first.
void blockSums(ir::Function& function);

} // namespace arrayc::schedule
