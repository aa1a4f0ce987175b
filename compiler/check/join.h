#pragma once

#include "check/conversion.h"

namespace arrayc::check {

/// One of the values that a conditional or a function may give. It is ready at the end of `region`.
struct Arm {
    ir::RegionId region;
    Value value;
    Span span;
};

/// Appends the operations of `holder`, among which exactly one of the arms runs, and gives that arm's value, in the
/// type in which all of them meet. `role` names the arms in errors, such as "the arms of a conditional".
Value joinArms(Context& context, ir::RegionId holder, const std::vector<Arm>& arms, std::string_view role);

} // namespace arrayc::check
