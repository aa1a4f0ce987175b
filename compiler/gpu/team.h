#pragma once

#include "gpu/block.h"
#include "gpu/shared_loops.h"

namespace arrayc::gpu {

/// Appends the iterations of a nest as teams of threads run them.
///
/// All threads of a team do the arithmetic and the loads outside the shared loops, and its first thread does the
/// writes. A team without an iteration, or in a block that has failed a check, does nothing but keep the barriers.
class Team {
public:
    /// A team has 2^`bits` threads. This belongs at the start of the kernel.
    Team(Block& block, const Nest& nest, const SharedLoops& shared, const analysis::Scatters& scatters,
         ir::ValueId bits);

    /// Gives the terms of the nest's reductions in the first thread of a team, and identities in the others.
    ir::Values runIteration(ir::ValueId position, ir::ValueId isWanted);

private:
    void run(const std::vector<ir::OpId>& ops, ir::Mapping& mapping);
    void runAround(const ir::Op& op, ir::Mapping& mapping);
    void runShared(ir::OpId id, ir::Mapping& mapping);
    void runUnshared(ir::OpId id, ir::Mapping& mapping);
    /// Whether a check has failed, with the same answer in every thread of the block.
    ir::ValueId agreeOnFailure();
    ir::Values attempt(ir::ValueId condition, llvm::function_ref<ir::Values()> then);

    Block& block;
    ir::Builder& builder;
    ir::Function& function;
    const Nest& nest;
    const SharedLoops& shared;
    const analysis::Scatters& scatters;
    ir::ValueId bits;
    ir::ValueId member;
    ir::ValueId isActive;
    /// A shared cell, if the nest has checks.
    ir::ValueId hasFailed;
    bool followsAssertion = false;
};

} // namespace arrayc::gpu
