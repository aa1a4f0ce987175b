#pragma once

// What the rewrites of loop nests share.

#include "analysis/effects.h"
#include "ir/loops.h"
#include "ir/places.h"

#include <fmt/format.h>

namespace arrayc::schedule {

/// The square root of 2^24, where a sum of `f32` stalls. A longer one is taken in blocks, or in `f64`.
constexpr int64_t longestPlainSum = 4096;

/// Thrown when a rewrite is not legal. The function may then be half changed, and is of no more use.
struct Refusal {
    std::string text;
    std::string help;
};

template <typename... Arguments>
[[noreturn]] void refuse(fmt::format_string<Arguments...> text, Arguments&&... arguments) {
    throw Refusal{fmt::format(text, std::forward<Arguments>(arguments)...)};
}

/// `'out.y'`
std::string quoted(const ir::Op& loop);
/// `'rows'`, or a description if the array has no name.
std::string quoted(const ir::Function& function, ir::ValueId array);

/// Whether an operation inside a loop with these effects gives the same result wherever in the loop it is run again.
bool isRepeatable(const ir::Op& op, const ir::ValueSet& inside, const analysis::Effects& effects);

/// Appends the computation of a value from inside the loop, if it is the same in each iteration. Else gives none.
ir::ValueId invariantOf(ir::Builder& builder, ir::OpId loop, ir::ValueId value);

/// Whether the outer loop ends with the inner one, hands its results to that and takes them back, and before it does
/// only what may run any number of times.
bool holdsOnly(ir::Function& function, ir::OpId outer, ir::OpId inner);

/// The plan for a loop that serves the one with this plan, and has none of its marks.
ir::Plan helperPlan(const ir::Plan& served, std::string purpose);

} // namespace arrayc::schedule
