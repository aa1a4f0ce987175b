#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace arrayc {

/// What `--target` chooses. All are 64-bit and little-endian, and run Linux.
enum class Architecture : uint8_t { X86, Arm, Power };

/// As Debian's cross compilers have them, and the folders of the runtime.
constexpr std::array<std::string_view, 3> triples = {"x86_64-linux-gnu", "aarch64-linux-gnu", "powerpc64le-linux-gnu"};

constexpr std::string_view tripleOf(Architecture architecture) {
    return triples.at(static_cast<size_t>(architecture));
}

/// That on which the compiler itself runs.
#if defined(__x86_64__)
constexpr Architecture hostArchitecture = Architecture::X86;
#elif defined(__aarch64__)
constexpr Architecture hostArchitecture = Architecture::Arm;
#elif defined(__powerpc64__) && defined(__LITTLE_ENDIAN__)
constexpr Architecture hostArchitecture = Architecture::Power;
#else
#error "arrayc runs on x86-64, AArch64 and little-endian 64-bit POWER"
#endif

} // namespace arrayc
