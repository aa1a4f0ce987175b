#pragma once

#include "ir/opcode.h"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace arrayc {

/// What `--emit` can show, in the order of the pipeline.
enum class Stage : uint8_t { Tokens, Ast, Ir, Header, Opt, Loops, Counts, Llvm, Asm };

struct Options {
    std::vector<std::string> inputs;
    std::vector<std::string> importFolders;
    /// What `-D` gives each name.
    std::map<std::string, std::string> definitions;
    std::vector<std::string> libraries;
    std::vector<std::string> libraryFolders;
    std::string output;
    std::string header;
    /// Goes before the name of each export's C function.
    std::string prefix;
    std::optional<Stage> emit;
    bool checkOnly = false;
    bool printRuntime = false;
    int optimization = 2;
    ir::FloatMode floatMode = ir::FloatMode::Default;
    std::string cpu = "portable";
    /// The name of a pass, `all`, or empty.
    std::string printAfter;
};

} // namespace arrayc
