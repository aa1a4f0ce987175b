#pragma once

// From scheduled loop IR to what the code generator takes, for one target. The passes run in this order.

#include "ir/function.h"
#include "lower/target.h"

namespace arrayc::lower {

/// Replaces each `Call` with the body of its function, and `HasFma` with the answer.
void inlineMath(ir::Function& function, const ir::Module& module, Target target);

/// Replaces `Load`, `Store` and `Accumulate` with `Read` and `Write`.
void flatten(ir::Function& function);

/// Makes the loops that are not marked for vectors carry their reductions.
void carryReductions(ir::Function& function);

/// Replaces each marked loop with loops on vectors.
void vectorize(ir::Function& function, Target target);

/// Puts small arrays on the stack, moves other allocations out of loops, and frees each after its last use.
void planMemory(ir::Function& function);

} // namespace arrayc::lower
