#pragma once

#include "support/architecture.h"

#include <string>

namespace arrayc::lower {

/// Of an array on the stack that has at least this many bytes. A smaller one is aligned as its elements are.
constexpr unsigned stackArrayAlignment = 64;

enum class Effort : uint8_t { Full, Less, Least };

/// An instruction set.
struct Target {
    Architecture architecture = Architecture::X86;
    /// On x86-64, 1 has SSE2, 2 SSE4.2, 3 AVX2 and FMA, and 4 AVX-512. The others have only 1: NEON, or POWER8's VSX.
    int level = 1;
    /// What compile time may cost in speed. `Less` makes vector loops smaller; `Least` also skips LLVM's optimisations.
    Effort effort = Effort::Full;
    /// A GPU has the scalar instructions of x86-64 level 3.
    bool isGpu = false;

    [[nodiscard]] bool isX86() const { return architecture == Architecture::X86; }
    [[nodiscard]] std::string name() const {
        if (!isX86()) {
            return architecture == Architecture::Arm ? "NEON" : "VSX";
        }
        return level == 1 ? "x86-64" : "x86-64-v" + std::to_string(level);
    }

    [[nodiscard]] int vectorBytes() const { return level >= 4 ? 64 : level == 3 ? 32 : 16; }
    [[nodiscard]] int vectorRegisters() const { return level >= 4 || !isX86() ? 32 : 16; }
    [[nodiscard]] bool hasFma() const { return level >= 3 || !isX86(); }
    [[nodiscard]] bool hasRounding() const { return level >= 2 || !isX86(); }
    /// Whether one instruction loads or stores chosen lanes of elements of this size.
    [[nodiscard]] bool masksAccesses(int bytes) const { return level >= 4 || (level == 3 && bytes >= 4); }
    /// Whether a store of chosen lanes costs about as much as a whole one.
    [[nodiscard]] bool masksQuickly() const { return level >= 4; }
};

constexpr Target gpuTarget = {.level = 3, .isGpu = true};

} // namespace arrayc::lower
