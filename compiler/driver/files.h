#pragma once

// Reading and writing whole files. Each function reports one error if it fails.

#include "support/diagnostics.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace arrayc {

std::optional<std::string> readFile(const std::string& path, Diagnostics& diagnostics);

struct OutputFile {
    std::string path;
    std::string_view content;
    bool isExecutable = false;
};

/// Writes each file beside its place, and only then moves them all there. So a failure leaves the earlier files as
/// they were, and a program that has one of them open never sees it change.
bool writeFiles(const std::vector<OutputFile>& files, Diagnostics& diagnostics);

bool writeStandardOutput(std::string_view text, Diagnostics& diagnostics);

/// An absolute path without symbolic links, as far as it exists.
std::string resolved(const std::string& path);
/// Whether both paths lead to one file, which need not exist yet.
bool isSameFile(const std::string& first, const std::string& second);

} // namespace arrayc
