#pragma once

#include "ir/function.h"

#include <unordered_map>

namespace arrayc::analysis {

/// An array that different iterations of an independent loop may accumulate into at the same element.
struct Scatter {
    ir::ValueId array;
    ir::Reducer reducer{};

    bool operator==(const Scatter&) const = default;
};

/// Those of each independent loop that has any.
using Scatters = std::unordered_map<ir::OpId, std::vector<Scatter>>;

Scatters findScatters(const ir::Function& function);

inline std::vector<Scatter> scattersOf(const Scatters& scatters, ir::OpId loop) {
    return scatters.contains(loop) ? scatters.at(loop) : std::vector<Scatter>{};
}

} // namespace arrayc::analysis
