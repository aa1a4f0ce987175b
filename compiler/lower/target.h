#pragma once

#include <cstdint>

namespace arrayc::lower {

enum class Effort : uint8_t { Full, Less, Least };

/// A level of the x86-64 instruction set: 1 has SSE2, 2 SSE4.2, 3 AVX2 and FMA, and 4 AVX-512.
struct Target {
    int level = 1;
    /// What compile time may cost in speed. `Less` makes vector loops smaller; `Least` also skips LLVM's optimisations.
    Effort effort = Effort::Full;
    /// A GPU has the scalar instructions of level 3.
    bool isGpu = false;

    [[nodiscard]] int vectorBytes() const { return level >= 4 ? 64 : level == 3 ? 32 : 16; }
    [[nodiscard]] int vectorRegisters() const { return level >= 4 ? 32 : 16; }
    [[nodiscard]] bool hasFma() const { return level >= 3; }
    [[nodiscard]] bool hasRounding() const { return level >= 2; }
    /// Whether one instruction loads or stores chosen lanes of elements of this size.
    [[nodiscard]] bool masksAccesses(int bytes) const { return level >= 4 || (level == 3 && bytes >= 4); }
    /// Whether a store of chosen lanes costs about as much as a whole one.
    [[nodiscard]] bool masksQuickly() const { return level >= 4; }
};

constexpr Target gpuTarget = {.level = 3, .isGpu = true};

} // namespace arrayc::lower
