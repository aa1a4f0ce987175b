#pragma once

#include "analysis/polynomial.h"
#include "ir/function.h"

namespace arrayc::testing {

using analysis::Wide;

/// Runs a function on integers, so that a test can hold an analysis to each value that it takes. It shares no
/// arithmetic with the compiler. Arrays hold nothing: a `Load` gives a number that changes each time.
class Execution {
public:
    /// Called after each operation that has no regions, unless it is a check that fails.
    using Observer = llvm::function_ref<void(ir::OpId)>;

    explicit Execution(const ir::Function& function);

    /// Runs until the end, a failed check, or a range of more than 2^63 - 1 values, which no run gets through. Of a
    /// long loop it runs only the first and the last few iterations.
    void run(std::span<const Wide> arguments, Observer observe);
    /// The latest value.
    Wide operator[](ir::ValueId value) const { return values[value.index]; }
    /// Whether an `i64` has wrapped in this run.
    [[nodiscard]] bool hasWrapped() const { return wrapped; }

private:
    bool runRegion(ir::RegionId region, Observer observe);
    bool runLoop(const ir::Op& loop, Observer observe);
    bool runSimple(const ir::Op& op);
    Wide compute(const ir::Op& op);

    const ir::Function& function;
    std::vector<Wide> values;
    int loads = 0;
    bool wrapped = false;
};

} // namespace arrayc::testing
