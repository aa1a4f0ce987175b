#pragma once

// Finding loops by their names.

#include "ir/schedule.h"

#include <set>

namespace arrayc::schedule {

struct Stage {
    std::string name;
    Span span;
    /// The names of the loops over its elements, if it is an array expression.
    std::vector<std::string> axes;
};

/// Those of array IR. Each comes after the stages that it holds or uses.
std::vector<Stage> listStages(const ir::Function& function);

/// Tells the array passes what to do with a stage. Gives false if they were told before.
bool hold(ir::Function& function, const std::string& stage, ir::Hold hold);

void release(ir::Function& function);

/// Numbers the loops that have one label, as the copies of an unrolled or inlined loop do.
void numberCopies(ir::Function& function);

/// The loops of each stage, and their names in it, in the order of the program.
using LoopIndex = std::map<std::string, std::vector<std::pair<ir::OpId, std::string>>>;

LoopIndex indexLoops(const ir::Function& function);

/// Whether the stage is an array expression that has no loops over its elements.
bool isInlined(const Stage& stage, const LoopIndex& index);
/// Whether it has all its loops, and shares none with another stage.
bool standsAlone(const ir::Function& function, const Stage& stage, const LoopIndex& index);
/// The other stages in its nest, if it has a loop for each axis.
std::set<std::string> partnersOf(const ir::Function& function, const Stage& stage, const LoopIndex& index);

/// What the loops of a stage are called in the version of its nest for one guard.
std::string versionName(const std::string& stage, std::optional<size_t> guard);
bool isVersion(const std::string& stage);

} // namespace arrayc::schedule
