#pragma once

// Which elements of an array a nest or an access uses.

#include "ir/walk.h"

namespace arrayc::passes {

/// The elements `start..start + count` of an axis. Without a loop, it is just one.
struct Stretch {
    ir::ValueId start;
    ir::ValueId count;
    ir::OpId loop;
};

/// A store that a nest makes for certain to each element of a box.
struct Cover {
    ir::OpId store;
    std::vector<Stretch> box;
};

struct Copy {
    ir::ValueId source;
    ir::ValueId target;
    /// For each axis, the count of the loop over it.
    ir::Values counts;
};

/// For a write inside these loops, outermost first, if each of them runs along an axis of its own.
std::optional<Cover> coverOf(ir::Function& function, ir::OpId store, std::vector<ir::OpId> loops);
/// Among the stores to the array in this nest.
std::optional<Cover> findCover(ir::Function& function, ir::OpId nest, ir::ValueId array);
/// A nest that does nothing but store one value.
std::optional<Cover> matchFill(ir::Function& function, ir::OpId id);
/// A nest that does nothing but `target[indices] = source[indices]`.
std::optional<Copy> matchCopy(ir::Function& function, ir::OpId id);

/// Whether the stretch is all of an axis with this extent.
bool coversAxis(const ir::Function& function, const Stretch& stretch, ir::ValueId extent);

/// Whether the indices are different constants on some axis.
bool areApart(const ir::Function& function, const ir::Values& left, const ir::Values& right);

/// Appends nests over the elements of `shape` that lie outside a box with a loop on each axis, and runs `body` in each.
/// Their loops get the `plans`, one for each axis.
void forEachOutside(ir::Builder& builder, const ir::Values& shape, const std::vector<Stretch>& box,
                    std::span<const ir::Plan> plans, llvm::function_ref<void(const ir::Values&)> body);

/// How often the operation and those inside it use the array.
int usesIn(const ir::Function& function, ir::OpId id, ir::ValueId array);

} // namespace arrayc::passes
