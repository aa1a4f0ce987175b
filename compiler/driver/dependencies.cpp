#include "driver/dependencies.h"

#include <algorithm>

namespace arrayc {
namespace {

/// A backslash counts only before one of the characters that need one.
std::string escaped(const std::string& path) {
    std::string text;
    size_t backslashes = 0;
    for (const char next : path) {
        if (next == ' ' || next == '\t' || next == '#' || next == ':') {
            text.append(backslashes + 1, '\\');
        }
        text.append(next == '$' ? 2 : 1, next);
        backslashes = next == '\\' ? backslashes + 1 : 0;
    }
    return text;
}

} // namespace

std::optional<std::string> dependencyRule(const std::string& output, std::span<const std::string> read) {
    const auto breaksLine = [](const std::string& path) { return path.find_first_of("\n\r") != std::string::npos; };
    if (breaksLine(output) || std::ranges::any_of(read, breaksLine)) {
        return std::nullopt;
    }
    std::string rule = escaped(output) + ":";
    std::string emptyRules;
    for (const std::string& path : read) {
        rule += " \\\n  " + escaped(path);
        emptyRules += escaped(path) + ":\n";
    }
    return rule + "\n" + emptyRules;
}

} // namespace arrayc
