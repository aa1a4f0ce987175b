#pragma once

#include "analysis/symbolic.h"

#include <string>

namespace arrayc::explain {

/// The integers of a function, in terms of its sizes, parameters and loop variables.
class Formulas {
public:
    explicit Formulas(const ir::Function& function);

    /// Of an extent or a count, as it is unless it is 0.
    std::string of(ir::ValueId extent);
    /// `f32[n, d]`
    std::string ofArray(ir::ValueId array);

private:
    std::string nameOf(ir::ValueId value);

    const ir::Function& function;
    analysis::Symbolic symbolic;
    std::unordered_map<ir::ValueId, std::string> names;
    int depth = 0;
};

} // namespace arrayc::explain
