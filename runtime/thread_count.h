#pragma once

#include <array>
#include <sched.h>

namespace arrayc::runtime {

/// The most threads that share a job.
constexpr int maximumThreads = 512;

/// How many threads a job may use, the caller included.
int threadCount();

/// The kernel wants room for every CPU that it was built for, which is at most 8192.
using CpuSet = std::array<cpu_set_t, 8192 / CPU_SETSIZE>;

/// Where this thread or the main one may run. So a thread that is pinned to a core does not confine the whole pool.
CpuSet allowedCpus();

/// The CPUs' worth of time, rounded up, that the control groups of this process allow; `maximumThreads` if they set no
/// limit. `root` goes before `/proc` and `/sys`.
int cgroupCpuLimit(const char* root);

} // namespace arrayc::runtime
