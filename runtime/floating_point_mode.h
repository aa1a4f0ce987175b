#pragma once

#include <cfenv>

namespace arrayc::runtime {

/// How the thread that makes this object rounds, and whether it flushes subnormals to zero.
class FloatingPointMode {
public:
#if defined(__powerpc64__)
    // The C library reads the mode with `mffsl`, on which QEMU 7's POWER8 traps.
    FloatingPointMode() { asm volatile("mffs %0" : "=d"(mode)); }
    void apply() const { asm volatile("mtfsf 0xFF, %0" : : "d"(mode)); }

private:
    double mode;
#else
    FloatingPointMode() { fegetmode(&mode); }
    /// To the calling thread.
    void apply() const { fesetmode(&mode); }

private:
    femode_t mode;
#endif
};

} // namespace arrayc::runtime
