#pragma once

// From scheduled loop IR to what the code generator takes, for one target. The passes run in this order.

#include "ir/module.h"
#include "lower/target.h"

namespace arrayc::lower {

/// Replaces `HasFma` and `KnownAtLeast` with the answer, and each `Call` with the body of its function unless there are
/// hundreds.
void inlineMath(ir::Function& function, const ir::Module& module, Target target);

/// Does arithmetic on values from small integers in the fewest bits that hold it.
void narrowIntegers(ir::Function& function);

/// Replaces `Load`, `Store` and `Accumulate` with `Read` and `Write`.
void flatten(ir::Function& function);

/// Makes the loops that are not marked for vectors carry their reductions.
void carryReductions(ir::Function& function);

/// Asks early for the input of each scalar loop that carries a value, whose chain keeps the core from looking far
/// ahead.
void prefetchForChains(ir::Function& function);

/// Replaces each marked loop with loops on vectors.
void vectorize(ir::Function& function, Target target);

/// Joins the accesses whose lanes lie apart, where each lane uses neighbouring elements in them.
void joinRuns(ir::Function& function, Target target);

/// Marks the small arrays that the stack has room for.
void placeOnStack(ir::Function& function);

/// Moves the allocations that are not on the stack out of loops, and frees each after its last use.
void planMemory(ir::Function& function);

/// Gives a routine, still to be lowered, for each function and width that is called, and lets the calls name those.
/// A routine takes a pointer to the lanes of each operand, and then one for the result.
std::vector<ir::Function> outlineMath(ir::Function& function, Target target);

} // namespace arrayc::lower
