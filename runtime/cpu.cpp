#include "runtime/cpu.h"

#include "runtime/abi.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <cstring>

#if defined(__x86_64__)
#include <cpuid.h>

namespace arrayc::runtime {
namespace {

/// The registers in which CPUID and XGETBV report what the levels need.
struct Features {
    uint32_t basic = 0;      ///< ECX of leaf 1
    uint32_t structured = 0; ///< EBX of leaf 7
    uint32_t extended = 0;   ///< ECX of leaf 0x80000001
    uint32_t savedState = 0; ///< XCR0: the registers that the operating system saves

    [[nodiscard]] bool include(const Features& wanted) const {
        return (wanted.basic & ~basic) == 0 && (wanted.structured & ~structured) == 0 &&
               (wanted.extended & ~extended) == 0 && (wanted.savedState & ~savedState) == 0;
    }
};

struct Level {
    const char* name;
    Features added;
};

constexpr uint32_t xmmAndYmmState = 0x06;
constexpr uint32_t maskAndZmmState = 0xE0;

/// As the x86-64 psABI defines them.
constexpr std::array<Level, 4> levels = {{
    {"x86-64", {}},
    {"x86-64-v2",
     {.basic = bit_SSE3 | bit_SSSE3 | bit_SSE4_1 | bit_SSE4_2 | bit_POPCNT | bit_CMPXCHG16B, .extended = bit_LAHF_LM}},
    {"x86-64-v3",
     {.basic = bit_AVX | bit_FMA | bit_F16C | bit_MOVBE | bit_OSXSAVE,
      .structured = bit_AVX2 | bit_BMI | bit_BMI2,
      .extended = bit_LZCNT,
      .savedState = xmmAndYmmState}},
    {"x86-64-v4",
     {.structured = bit_AVX512F | bit_AVX512BW | bit_AVX512CD | bit_AVX512DQ | bit_AVX512VL,
      .savedState = maskAndZmmState}},
}};

Features readFeatures() {
    Features features;
    uint32_t unused = 0;
    __get_cpuid(1, &unused, &unused, &features.basic, &unused);
    __get_cpuid_count(7, 0, &unused, &features.structured, &unused, &unused);
    __get_cpuid(0x80000001, &unused, &unused, &features.extended, &unused);
    if ((features.basic & bit_OSXSAVE) != 0) {
        asm volatile("xgetbv" : "=a"(features.savedState), "=d"(unused) : "c"(0));
    }
    return features;
}

} // namespace

int supportedLevel() {
    const Features features = readFeatures();
    const auto* missing =
        std::find_if(levels.begin(), levels.end(), [&](const Level& level) { return !features.include(level.added); });
    return static_cast<int>(missing - levels.begin());
}

int cappedLevel(int level, const char* name) {
    for (int cap = 1; name != nullptr && cap < level; ++cap) {
        if (strcmp(name, levels[cap - 1].name) == 0) {
            return cap;
        }
    }
    return level;
}

} // namespace arrayc::runtime

#else

int arrayc::runtime::supportedLevel() {
    return 1;
}

int arrayc::runtime::cappedLevel(int level, const char* /*name*/) {
    return level;
}

#endif

constinit std::atomic<int> arrayc_rt_known_level = 0;

int arrayc_rt_cpu_level() {
    using namespace arrayc::runtime;
    int level = arrayc_rt_known_level.load(std::memory_order_relaxed);
    if (level == 0) {
        level = cappedLevel(supportedLevel(), getenv("ARRAYC_CPU"));
        arrayc_rt_known_level.store(level, std::memory_order_relaxed);
    }
    return level;
}
