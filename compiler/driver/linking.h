#pragma once

#include "driver/options.h"
#include "support/diagnostics.h"

#include <optional>
#include <string>
#include <string_view>

namespace arrayc {

enum class OutputKind : uint8_t { Object, Archive, SharedLibrary };

struct OutputName {
    OutputKind kind{};
    /// The path without its extension.
    std::string stem;
};

/// Knows `.o`, `.a`, `.so`, and `.so` with a version, as in `libblur.so.1.2`.
std::optional<OutputName> parseOutputName(std::string_view path);

// These give nothing if they reported an error.

/// The path of the runtime's archive for the target and the device. It lies under `../lib` from this executable.
std::optional<std::string> findRuntime(const Options& options, Diagnostics& diagnostics);

/// The bytes of an output of `kind`, from those of an object file. Libraries hold the runtime too.
std::optional<std::string> link(std::string object, OutputKind kind, const Options& options, Diagnostics& diagnostics);

} // namespace arrayc
