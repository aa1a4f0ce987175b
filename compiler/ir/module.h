#pragma once

#include "ir/function.h"
#include "ir/schedule.h"

namespace arrayc::ir {

struct Module {
    std::vector<Function> exports;
    /// By the position of the export, for those that have one.
    std::map<size_t, Schedule> schedules;
    /// The scalar functions that `Call` names.
    std::map<std::string, Function> math;
};

} // namespace arrayc::ir
