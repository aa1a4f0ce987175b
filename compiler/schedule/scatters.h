#pragma once

#include "ir/function.h"

#include <unordered_map>

namespace arrayc::schedule {

/// An array that different iterations of an independent loop may accumulate into at the same element.
struct Scatter {
    ir::ValueId array;
    ir::Reducer reducer{};

    bool operator==(const Scatter&) const = default;
};

/// Those of each independent loop that has any.
using Scatters = std::unordered_map<ir::OpId, std::vector<Scatter>>;

Scatters findScatters(const ir::Function& function);

} // namespace arrayc::schedule
