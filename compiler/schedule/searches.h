#pragma once

// `argmin` and `argmax` need not compare positions where they meet those in rising order.

#include "ir/builder.h"

namespace arrayc::schedule {

/// Whether the loop has just one such reduction, whose positions rise with its index.
bool searchesInOrder(const ir::Function& function, ir::OpId loop);
/// The same, and it starts from nothing.
bool searchesInOrderAfresh(ir::Builder& builder, ir::OpId loop);

/// One step of such a search. Where `isFirst` holds, the totals are still the identity.
ir::Values combineInOrder(ir::Builder& builder, ir::Reducer reducer, ir::ValueId isFirst, const ir::Values& totals,
                          const ir::Values& terms);

} // namespace arrayc::schedule
