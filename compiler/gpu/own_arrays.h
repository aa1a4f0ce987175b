#pragma once

#include "gpu/block.h"
#include "gpu/shared_loops.h"

namespace arrayc::gpu {

/// Where a thread stands.
struct Seat {
    /// Among all threads of the kernel.
    ir::ValueId worker;
    ir::ValueId team;
    ir::ValueId teamInBlock;
};

/// The memory of the arrays that an iteration of a nest makes for itself. A kernel cannot allocate, so each team or
/// thread gets a slice of an array from the host, unless its own is small and of constant shape.
class OwnArrays {
public:
    /// Appends code for before the kernel. It adds a check to the nest where an array may not get its memory.
    OwnArrays(ir::Builder& builder, const Nest& nest, const SharedLoops& shared, ir::ValueId teamBits);

    /// How much of the host's arrays each team needs.
    [[nodiscard]] ir::ValueId bytesOfTeam() const { return bytes; }
    void allocate(ir::ValueId teams);
    /// Gives the accesses in the finished kernel their memory, which leaves the allocations unused. Gives what stands
    /// for each array of the nest.
    ir::Mapping place(Block& block, const Seat& seat);

private:
    enum class Place : uint8_t { Stack, Shared, Slices };

    struct Array {
        ir::ValueId original;
        /// Whether the threads of a team share it.
        bool isOfTeam = false;
        Place place{};
        /// In elements.
        ir::ValueId room;
        ir::ValueId memory;
    };

    void add(ir::OpId id, bool isOfTeam);
    [[nodiscard]] bool isAlwaysReached(ir::OpId id) const;
    void guard(ir::OpId id, ir::ValueId room);

    ir::Builder& builder;
    ir::Function& function;
    const Nest& nest;
    ir::ValueId teamSize;
    ir::ValueId bytes;
    /// An allocation's `number`, which its copies in the kernel keep, is 1 more than its position here.
    std::vector<Array> arrays;
    int64_t stackBytes = 0;
    int64_t sharedBytes = 0;
};

} // namespace arrayc::gpu
