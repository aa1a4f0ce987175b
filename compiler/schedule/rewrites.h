#pragma once

// The rewrites of loop nests. Each keeps the results, but for the grouping of reductions, or throws a `Refusal`. The
// marks of a loop go with it; `legality.h` says whether they are still right.

#include "ir/function.h"

namespace arrayc::schedule {

/// Two loops, one directly inside the other.
struct LoopPair {
    ir::OpId outer;
    ir::OpId inner;
};

/// The inner loop takes `factor` iterations, or the rest. It keeps the marks for vectors and unrolling, and the outer
/// one that for threads.
LoopPair split(ir::Function& function, ir::OpId loop, const ir::Label& outer, const ir::Label& inner, int64_t factor);

/// If the loop takes several iterations at a time, gives those a loop of their own. Gives the loop over the groups.
ir::OpId ungroup(ir::Function& function, ir::OpId loop);

void collapse(ir::Function& function, LoopPair loops, const ir::Label& label);

/// Gives the new pair. What else the outer loop did goes into copies of it before and after them, and the values that
/// pass from one to the next, such as the totals of a reduction, go into arrays.
LoopPair interchange(ir::Function& function, LoopPair loops);

/// Moves a nest that fills temporary arrays to the start of `loop`, where it computes only what that iteration reads.
/// The arrays move to `storage`, which is that loop or one around it.
void computeAt(ir::Function& function, ir::OpId producer, ir::OpId loop, ir::OpId storage);

/// Lets each iteration first copy what it reads of the array. The loops that do so belong to `stage`.
void pack(ir::Function& function, ir::ValueId array, ir::OpId loop, const std::string& stage);

/// Runs so many steps of a time loop in each pass over its arrays; without a number, as many as suit the sizes.
void skew(ir::Function& function, ir::OpId loop, std::optional<int64_t> steps);

} // namespace arrayc::schedule
