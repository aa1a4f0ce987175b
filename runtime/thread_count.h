#pragma once

namespace arrayc::runtime {

/// The most threads that share a job. Each takes a cache line of the caller's stack.
constexpr int maximumThreads = 512;

/// How many threads a job may use, the caller included.
int threadCount();

/// The CPUs' worth of time, rounded up, that the control groups of this process allow; `maximumThreads` if they set no
/// limit. `root` goes before `/proc` and `/sys`.
int cgroupCpuLimit(const char* root);

} // namespace arrayc::runtime
