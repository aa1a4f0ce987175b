#pragma once

// In a program that is built with ThreadSanitizer, that sees what workers do in `memcpy`, `malloc` and `extern`
// functions, but not the atomics that order it. So the pool tells it.

extern "C" {
[[gnu::weak, gnu::visibility("default")]] void __tsan_release(void* address);
[[gnu::weak, gnu::visibility("default")]] void __tsan_acquire(void* address);
}

namespace arrayc::runtime {

/// What this thread has done so far comes before whatever follows a later `noteAcquire` of the address. The runtime's
/// own tests leave it out, since it would hide a wrong ordering.
inline void noteRelease([[maybe_unused]] void* address) {
#ifndef ARRAYC_CHECKS_OWN_ATOMICS
    if (__tsan_release != nullptr) {
        __tsan_release(address);
    }
#endif
}

inline void noteAcquire(void* address) {
    if (__tsan_acquire != nullptr) {
        __tsan_acquire(address);
    }
}

} // namespace arrayc::runtime
