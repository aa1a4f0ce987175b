#pragma once

// What a kernel cannot do.

#include "ir/function.h"

namespace arrayc::gpu {

/// Of one nest. OpenCL promises 1,024 bytes of arguments, and an array takes 16.
constexpr int64_t mostArrays = 56;

/// How many arrays the kernel of a nest may need: those from outside, its own, and two for each result.
int64_t countArrays(const ir::Function& function, ir::OpId loop);

/// Whether only the host can run the operation.
bool isForHost(const ir::Op& op);

} // namespace arrayc::gpu
