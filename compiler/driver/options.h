#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace arrayc {

/// What `--emit` can show, in the order of the pipeline.
enum class Stage : uint8_t { Tokens, Ast, Ir, Header, Opt, Loops, Counts, Llvm, Asm };

struct Options {
    std::string input;
    std::string output;
    std::string header;
    /// Goes before the name of each export's C function.
    std::string prefix;
    std::optional<Stage> emit;
    bool checkOnly = false;
    bool printRuntime = false;
    int optimization = 2;
    std::string cpu = "portable";
    /// The name of a pass, `all`, or empty.
    std::string printAfter;
};

} // namespace arrayc
