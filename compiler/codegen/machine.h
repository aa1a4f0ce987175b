#pragma once

// What `--target` and `--cpu` ask for.

#include "lower/target.h"

#include <memory>
#include <optional>
#include <vector>

namespace llvm {
class TargetMachine;
}

namespace arrayc::codegen {

struct Machine {
    /// From the lowest level to the highest.
    std::vector<lower::Target> targets;
    /// The CPU whose timings guide the choice of instructions.
    std::string tuning;

    [[nodiscard]] Architecture architecture() const { return targets.front().architecture; }
};

/// Nothing unless the triple is that of Linux with glibc on one of the architectures.
std::optional<Architecture> architectureOf(std::string_view triple);

/// Nothing if the name is neither `portable` nor a CPU of the architecture. That of the host also has `native`.
std::optional<Machine> machineNamed(Architecture architecture, std::string_view name);

/// LLVM's name for the oldest CPU that has the instruction set.
std::string oldestCpuOf(lower::Target target);

std::unique_ptr<llvm::TargetMachine> makeTargetMachine(Architecture architecture);

} // namespace arrayc::codegen
