#pragma once

#include "codegen/kernels.h"
#include "codegen/machine.h"
#include "codegen/python.h"

namespace arrayc::codegen {

/// An export, lowered for one target.
struct Version {
    lower::Target target;
    ir::Function function;
    /// What its `Call` operations name.
    std::vector<ir::Function> routines;
};

/// From the lowest target to the highest.
using Versions = std::vector<Version>;

struct Export {
    Versions versions;
    /// Those of its `ir::shapeFunctionOf`.
    Versions shapes;
};

enum class Format : uint8_t { Llvm, Assembly, Object };

struct Settings {
    Machine machine;
    Format format = Format::Object;
    /// For line tables; null for none.
    const Sources* sources = nullptr;
    /// Null for a library that runs on the CPU.
    const DeviceCode* deviceCode = nullptr;
    /// Null for a C library.
    const PythonModule* python = nullptr;
};

/// Each export becomes a C function that runs the best version for the CPU, one that queues such a call, and one
/// that gives its signature.
std::string generate(const std::vector<Export>& exports, const Settings& settings);

} // namespace arrayc::codegen
