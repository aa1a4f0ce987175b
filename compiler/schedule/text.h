#pragma once

#include "schedule/stages.h"

namespace arrayc::schedule {

/// Where the array passes put the stages, which does not show in the marks of loops.
struct Placement {
    /// `inline` and `compute_root`, for the stages that the schedule does not place.
    std::vector<ir::Directive> directives;
    /// For each stage that has loops: their names, and the stages that they are fused with.
    std::map<std::string, std::string> comments;
};

/// The function comes straight from the array passes.
Placement findPlacement(const ir::Function& function, const ir::Schedule& given, const std::vector<Stage>& stages);

/// A `schedule` block with the directives of the schedule, of which the first were `given`, and then the rest.
std::string printSchedule(std::string_view name, const ir::Schedule& schedule, size_t given,
                          const std::vector<Stage>& stages, const Placement& placement,
                          const std::vector<ir::Directive>& marks);

} // namespace arrayc::schedule
