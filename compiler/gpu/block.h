#pragma once

#include "ir/walk.h"

namespace arrayc::gpu {

/// Far below the limits of CUDA and of 32-bit OpenCL devices. A block takes several turns if there is more to do.
constexpr int64_t mostBlocks = 1 << 20;

/// Appends the code of a kernel, as one of its threads sees it.
class Block {
public:
    /// Appends a `Launch` that serves the loop, and moves the builder into it until the end of this object's life.
    Block(ir::Builder& builder, const ir::Op& served, ir::ValueId blocks, std::string purpose);
    Block(const Block&) = delete;
    Block& operator=(const Block&) = delete;
    ~Block();

    ir::Builder& builder;
    ir::RegionId body;
    ir::ValueId number;
    ir::ValueId thread;

    /// An array of constant shape that each thread has for itself, for the whole kernel.
    ir::ValueId keep(ir::Element element, ir::Values shape);
    /// An array of constant shape that the threads of the block share, for the whole kernel. OpenCL promises 32 KiB,
    /// of which `reduce` and `broadcast` take up to 13.
    ir::ValueId share(ir::Element element, ir::Values shape);
    /// Every thread of the block must reach it.
    void barrier();
    /// Runs `then` if the condition holds. Its values are followed by `true`. If it does not run, or fails a check, the
    /// thread goes on with zeros, so that it still reaches the barriers.
    ir::Values attempt(ir::ValueId condition, llvm::function_ref<ir::Values()> then);
    /// Combines the values of each 2^`bits` neighbouring threads in a tree, and gives all of them the totals.
    ir::Values reduce(std::span<const ir::Reducer> reducers, const ir::Values& values, ir::ValueId bits);
    /// Gives each of 2^`bits` neighbouring threads the value of the first.
    ir::ValueId broadcast(ir::ValueId value, ir::ValueId bits);
    ir::ValueId memberOf(ir::ValueId bits);

private:
    ir::ValueId slotsFor(ir::Element element, bool isSecond);
    ir::Values reduceOne(std::span<const ir::Reducer> reducers, const ir::Values& values, ir::ValueId bits);

    ir::RegionId outer;
    /// An element for each thread.
    std::map<std::pair<ir::Element, bool>, ir::ValueId> slots;
};

/// Drops each barrier that only arithmetic keeps from the one before.
void dropRepeatedBarriers(ir::Function& function);

/// Replaces each `Accumulate` into one of the arrays with an atomic update.
void makeAtomic(ir::Function& function, ir::RegionId region, const ir::ValueSet& arrays);

} // namespace arrayc::gpu
