#pragma once

#include "driver/options.h"
#include "support/diagnostics.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace arrayc {

struct Products {
    /// The text that `--emit` asked for, or else the bytes of an object file. Empty with `--check`.
    std::string content;
    /// The C header that goes with an object file.
    std::string header;
};

/// Compiles `file` as far as the options ask. Gives nothing if it reported an error.
std::optional<Products> compile(const Options& options, Sources& sources, FileId file, Diagnostics& diagnostics);

/// What `--print-after` accepts, besides `all`.
std::vector<std::string> passNames();

/// Whether `--cpu` accepts `name`.
bool isKnownCpu(std::string_view name);

} // namespace arrayc
