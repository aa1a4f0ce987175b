#pragma once

// The ends of a range or of `arange`, which may be given as integers that no `i64` holds.

#include "check/tensor.h"

namespace arrayc::check {

struct RangeEnd {
    /// The nearest `i64`.
    ValueId value;
    /// Whether that is not the end itself.
    ValueId isBeyond;
};

RangeEnd expectRangeEnd(Context& context, const Value& value, std::string_view role);

/// Fails at run time if the range has a value beyond `i64` that a loop could reach. So a far end is still good for a
/// loop that breaks.
ValueId countRange(Context& context, RangeEnd low, RangeEnd high, ValueId step);

} // namespace arrayc::check
