#pragma once

namespace arrayc::runtime {

/// The x86-64 level, 1 to 4, that the CPU and the operating system support. Other architectures have only level 1.
int supportedLevel();

/// `level`, lowered to the one that `name` stands for. Null, or a name that is no level's, changes nothing.
int cappedLevel(int level, const char* name);

/// Lets the core rest for some tens of cycles, in a loop that waits for another thread.
inline void relax() {
#if defined(__x86_64__)
    asm volatile("pause");
#elif defined(__aarch64__)
    asm volatile("isb");
#else
    asm volatile("or 1, 1, 1; or 2, 2, 2");
#endif
}

/// Only on x86-64 does a release not order the stores that go past the caches.
inline void finishStreamedStores() {
#if defined(__x86_64__)
    asm volatile("sfence" ::: "memory");
#endif
}

} // namespace arrayc::runtime
