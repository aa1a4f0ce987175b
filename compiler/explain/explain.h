#pragma once

#include "ir/function.h"

namespace arrayc::explain {

/// One export at three points of the pipeline.
struct History {
    /// After the array passes.
    const ir::Function& optimized;
    /// Once its loops are marked, while their counts are still the user's.
    const ir::Function& marked;
    /// What `--emit=loops` shows.
    const ir::Function& scheduled;
    /// The remarks of lowering, by the name of each instruction set.
    std::map<std::string, std::vector<ir::Remark>> lowered;
    int optimization = 2;
    bool isForDevice = false;
};

/// What the compiler did and did not do, by source line.
std::string explain(const History& history, const Sources& sources);

} // namespace arrayc::explain
