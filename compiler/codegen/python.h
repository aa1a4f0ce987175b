#pragma once

// What `runtime/python/abi.h` wants to know of a module.

#include <cstdint>
#include <string>
#include <vector>

namespace arrayc::codegen {

struct Output;

struct PythonFunction {
    std::string name;
    std::string documentation;
    std::vector<std::string> parameters;
    int64_t resultCount = 0;
    bool takesOut = false;
    /// The `describingName` of each export, and of its loops. The runtime gets null for one that is not there.
    std::vector<std::vector<std::string>> instances;
    std::string cores;
    std::vector<int64_t> coreDimensions;
    std::string identity;
};

struct PythonModule {
    std::string name;
    std::vector<PythonFunction> functions;
};

/// Adds the module's `PyInit_` function. The exports must be there already.
void emitPythonModule(const Output& output, const PythonModule& python);

} // namespace arrayc::codegen
