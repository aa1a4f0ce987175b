#pragma once

// How threads wait for each other: a short spin, and then sleep in the kernel.

#include "runtime/cpu.h"

#include <atomic>
#include <cstdint>
#include <ctime>
#include <linux/futex.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace arrayc::runtime {

/// Waking a thread takes up to about 100 microseconds in a virtual machine. Spinning for a few times as long carries
/// workers across the serial code between two loops, and wastes little when no job follows.
constexpr int64_t spinNanoseconds = 300'000;
/// A few microseconds of `relax`.
constexpr int pausesPerYield = 128;

inline int64_t monotonicNanoseconds() {
    timespec now{};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1'000'000'000 + now.tv_nsec;
}

/// Spins until `isReady()`. Gives false once it is time to sleep instead.
template <typename Condition>
bool spinUntil(Condition isReady) {
    const int64_t deadline = monotonicNanoseconds() + spinNanoseconds;
    do {
        for (int pause = 0; pause < pausesPerYield; ++pause) {
            if (isReady()) {
                return true;
            }
            relax();
        }
        // With more threads than cores, the thread that we wait for may need this one.
        sched_yield();
    } while (monotonicNanoseconds() < deadline);
    return false;
}

/// Sleeps if `word` still holds `value`. May return for no reason.
inline void sleepWhile(std::atomic<uint32_t>* word, uint32_t value) {
    syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, value, nullptr, nullptr, 0);
}

/// Wakes the thread that sleeps on `word`. Only the address is used, so the word may be gone by now.
inline void wake(std::atomic<uint32_t>* word) {
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, 1, nullptr, nullptr, 0);
}

} // namespace arrayc::runtime
