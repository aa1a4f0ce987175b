#pragma once

#include "codegen/kernels.h"
#include "lower/target.h"

namespace arrayc::codegen {

/// What `--cpu` asks for.
struct Machine {
    /// From the lowest level to the highest.
    std::vector<lower::Target> targets;
    /// The CPU whose timings guide the choice of instructions.
    std::string tuning;
};

/// Nothing if the name is neither `portable`, `native` nor an x86-64 CPU.
std::optional<Machine> machineNamed(std::string_view name);

/// An export, lowered for one target.
struct Version {
    lower::Target target;
    ir::Function function;
    /// What its `Call` operations name.
    std::vector<ir::Function> routines;
};

/// From the lowest target to the highest.
using Versions = std::vector<Version>;

enum class Format : uint8_t { Llvm, Assembly, Object };

constexpr const char* callerName = "arrayc_call_with_words";

struct Settings {
    Machine machine;
    Format format = Format::Object;
    /// For line tables; null for none.
    const Sources* sources = nullptr;
    /// Whether to add `int callerName(const uint64_t* words)`, which calls the one export with each argument in the
    /// low bytes of a word.
    bool addsCaller = false;
    /// Null for a library that runs on the CPU.
    const DeviceCode* deviceCode = nullptr;
};

/// Each export becomes a C function that runs the best version for the CPU, and one that queues such a call.
std::string generate(const std::vector<Versions>& exports, const Settings& settings);

} // namespace arrayc::codegen
