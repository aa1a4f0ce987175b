// Measures the errors of the math functions. docs/math.md has the method and the results.

#include "arguments.h"
#include "exhaustive.h"
#include "library.h"

#include <fmt/format.h>

#include <charconv>
#include <filesystem>
#include <optional>
#include <stdexcept>

namespace ulp {
namespace {

constexpr std::string_view usage = R"(usage: ulp LIBRARY every|SAMPLES [FUNCTION...]

LIBRARY is functions.arr, compiled. `every` measures all f32 inputs of the one-argument functions. A number measures
that many samples of each function and type, on each instruction set that this CPU has. The status is 1 if an error is
above its bound.
)";

std::vector<const char*> supportedLevels() {
    std::vector<const char*> levels;
    if (__builtin_cpu_supports("x86-64-v4")) {
        levels.push_back("x86-64-v4");
    }
    if (__builtin_cpu_supports("x86-64-v3")) {
        levels.push_back("x86-64-v3");
    }
    levels.push_back("x86-64");
    return levels;
}

/// Prints one line, and tells whether the error is within the function's bound.
template <typename Float>
bool report(const Function& function, std::string_view inputs, const Worst& worst) {
    const bool isWithin = worst.error <= function.bound;
    const std::string second = function.binary != nullptr ? fmt::format(", {}", static_cast<Float>(worst.y)) : "";
    fmt::print("{:10} f{} {:10} {:6.3f} at {}{}{}\n", function.name, 8 * sizeof(Float), inputs, worst.error,
               static_cast<Float>(worst.x), second, isWithin ? "" : fmt::format("  ABOVE {}", function.bound));
    std::fflush(stdout);
    return isWithin;
}

template <typename Float>
bool measureSamples(const std::string& library, const Function& function, size_t count) {
    const Export<Float> compiled(library, function.name);
    const auto [x, y] = argumentsFor<Float>(function.family, count);
    std::vector<long double> exact;
    for (size_t position = 0; position < x.size(); ++position) {
        exact.push_back(function.exact(x[position], y[position]));
    }
    bool passed = true;
    for (const char* level : supportedLevels()) {
        const std::vector<Float> results = compiled.atLevel(level, x, y);
        Worst worst;
        for (size_t position = 0; position < x.size(); ++position) {
            if (const double error = errorOf(results[position], exact[position]); error > worst.error) {
                worst = {error, x[position], y[position]};
            }
        }
        passed &= report<Float>(function, level, worst);
    }
    return passed;
}

/// All of them, if there are no names.
std::vector<Function> functionsNamed(std::span<char*> names) {
    if (names.empty()) {
        return {functions().begin(), functions().end()};
    }
    std::vector<Function> chosen;
    for (const std::string_view name : names) {
        const auto found = std::ranges::find(functions(), name, &Function::name);
        if (found == functions().end()) {
            throw std::runtime_error(fmt::format("there is no function '{}'", name));
        }
        chosen.push_back(*found);
    }
    return chosen;
}

std::optional<size_t> countIn(std::string_view text) {
    size_t count = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), count);
    return error == std::errc{} && end == text.end() ? std::optional(count) : std::nullopt;
}

int run(std::span<char*> words) {
    const std::string_view mode = words.size() >= 2 ? words[1] : "";
    const std::optional<size_t> samples = countIn(mode);
    if (!samples && mode != "every") {
        fmt::print(stderr, usage);
        return 2;
    }
    const std::string library = std::filesystem::absolute(words[0]);
    bool passed = true;
    for (const Function& function : functionsNamed(words.subspan(2))) {
        if (samples) {
            passed &= measureSamples<float>(library, function, *samples);
            passed &= measureSamples<double>(library, function, *samples);
        } else if (function.unary != nullptr) {
            passed &= report<float>(function, "every", measureEveryInput(library, function));
        }
    }
    return passed ? 0 : 1;
}

} // namespace
} // namespace ulp

int main(int count, char** words) {
    try {
        return ulp::run({words + 1, words + count});
    } catch (const std::exception& error) {
        fmt::print(stderr, "ulp: {}\n", error.what());
        return 2;
    }
}
