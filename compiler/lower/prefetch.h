#pragma once

#include "analysis/variation.h"

namespace arrayc::lower {

/// Asks for what a vector loop will read some way after the step that starts at `first`. That pays where several loops
/// take turns on a row, since the hardware prefetcher rests during all but the first.
void prefetchForStep(ir::Builder& builder, const ir::Op& loop, const analysis::Variation& variation, ir::ValueId first,
                     int lanes);

} // namespace arrayc::lower
