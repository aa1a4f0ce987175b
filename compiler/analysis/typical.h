#pragma once

#include "ir/walk.h"

namespace arrayc::analysis {

/// Guesses at integers and conditions, for choices that only affect speed: sizes are large, other unknowns are 1, and
/// each loop is half done.
class Typical {
public:
    explicit Typical(ir::Function& function);

    /// Takes the loops inside this one to be in their first iteration, as for the offsets within a window.
    void startLoopsIn(ir::OpId loop);
    int64_t of(ir::ValueId value) { return function.integerOf(constantFor(value)).value_or(1); }

private:
    ir::ValueId constantFor(ir::ValueId value);
    ir::ValueId guess(ir::ValueId value);

    ir::Function& function;
    /// For each index, the count of its loop.
    std::unordered_map<ir::ValueId, ir::ValueId> counts;
    /// The range of a task is the whole one.
    ir::Mapping known;
};

} // namespace arrayc::analysis
