#pragma once

// The reference interpreter: the meaning of the IR that the checker makes, which every pass must keep. It does each
// operation in order, on one thread, and so runs every check and adds each sum from left to right. It stands for a CPU
// with fused multiply-add.

#include "ir/module.h"

#include <span>
#include <string>

namespace arrayc::interp {

struct Outcome {
    ir::Status status = ir::Status::Ok;
    /// Of a check that failed.
    std::string message;
    Span span;
    /// The lines of `print`. Arrays are in nested brackets, whole and unpadded.
    std::string printed;
    /// How many more operations were allowed. Below 0, the run was cut short and the status means nothing.
    int64_t stepsLeft = 0;
};

/// Runs an export of the module. Each argument of its C function is an address, or a scalar in the low bits. Throws
/// `std::logic_error` if the IR breaks its own rules, as by an access out of bounds or a read of an element that was
/// never written.
Outcome run(const ir::Module& module, const ir::Function& function, std::span<const uint64_t> arguments,
            int64_t mostSteps = INT64_MAX);

} // namespace arrayc::interp
