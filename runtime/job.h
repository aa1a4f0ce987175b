#pragma once

#include "runtime/abi.h"
#include "runtime/errors.h"
#include "runtime/floating_point_mode.h"

#include <atomic>
#include <span>

namespace arrayc::runtime {

constexpr size_t cacheLineBytes = 64;

/// The steps of a job that start out as one thread's. The owner takes them from the front, and others from the back,
/// so each walks through memory of its own until they meet.
class alignas(cacheLineBytes) Share {
public:
    struct alignas(uint64_t) Steps {
        uint32_t begin;
        uint32_t end;
    };

    explicit Share(Steps steps) : remaining(steps) {}

    /// Removes some of the remaining steps; none only if none are left.
    Steps take(bool isOwner);

private:
    std::atomic<Steps> remaining;
};

/// One call of `arrayc_rt_parallel_for`, on its caller's stack. A thread's *seat* is the number of its share. The
/// caller has seat 0, and the others are its *helpers*.
class Job {
public:
    /// Splits `count` units evenly over `shares`, which is raw memory.
    Job(arrayc_rt_task task, void* context, int64_t count, std::span<Share> shares);

    /// Does the share of `seat`, and then what is left of the others.
    void work(size_t seat);
    /// A helper's `work`, in the caller's floating-point mode.
    void help(size_t seat);
    /// Must be called once for each helper's seat, taken or not. After that the job may be gone.
    void vacateSeat();
    /// Waits until the helpers have left, and gives the status. A failure's message becomes this thread's last error.
    int finish();

    /// A helper's number in the pool, less its seat.
    size_t offset = 0;

private:
    void run(Share::Steps steps);

    arrayc_rt_task task;
    void* context;
    int64_t count;
    /// 1, unless there are more units than a share can count.
    int64_t unitsPerStep;
    std::span<Share> shares;
    FloatingPointMode floatingPointMode;
    std::atomic<int> status = 0;

    /// The number of seats not yet vacated, and a flag that says that the caller sleeps.
    alignas(cacheLineBytes) std::atomic<uint32_t> helpers;
    /// Written by the thread that sets `status`.
    Message failure;
};

} // namespace arrayc::runtime
