#pragma once

#include "ir/device.h"
#include "ir/opcode.h"
#include "support/architecture.h"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace arrayc {

/// What `--emit` can show, in the order of the pipeline.
enum class Stage : uint8_t { Tokens, Ast, Ir, Header, Opt, Schedule, Loops, Counts, Llvm, Asm, Ptx, OpenCl };

/// What `arrayc run` and `arrayc bench` add.
struct Invocation {
    bool isBench = false;
    std::string function;
    std::vector<std::string> arguments;
    /// A `.npy` file for each result.
    std::vector<std::string> outputs;
    std::map<std::string, int64_t> sizes;
    /// For each thread count.
    double seconds = 1;
    bool asJson = false;
};

struct Options {
    std::vector<std::string> inputs;
    std::vector<std::string> importFolders;
    /// What `-D` gives each name.
    std::map<std::string, std::string> definitions;
    std::vector<std::string> libraries;
    std::vector<std::string> libraryFolders;
    std::string output;
    /// With `--python`, the stub.
    std::string header;
    /// With `--python`, the name of the module; else empty.
    std::string pythonModule;
    /// Where `-MF` puts a rule for `make`, or empty.
    std::string dependencyFile;
    /// Goes before the name of each export's C function.
    std::string prefix;
    std::optional<Stage> emit;
    std::optional<Invocation> invocation;
    bool isPython = false;
    bool explains = false;
    bool timesPasses = false;
    bool traces = false;
    bool addsDebugInfo = false;
    bool checkOnly = false;
    bool printRuntime = false;
    int optimization = 2;
    ir::FloatMode floatMode = ir::FloatMode::Default;
    Device device = Device::Cpu;
    Architecture architecture = hostArchitecture;
    std::string cpu = "portable";
    /// The name of a pass, `all`, or empty.
    std::string printAfter;

    /// Whether the output is text, and no library.
    [[nodiscard]] bool showsText() const { return emit || (explains && output.empty() && !invocation); }
};

} // namespace arrayc
