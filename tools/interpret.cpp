// Runs the exports of a program in the reference interpreter.
//
//   arrayc-interpret FILE ARENA
//
// ARENA is a file that holds the arrays; the caller maps it too. Once FILE has been checked, the line `ready` is
// written. Then each line of standard input is a call: the export's name, the most operations that it may take, and
// an unsigned number for each argument of its C function. That is the bits of a scalar, or the offset of an array in
// the arena. Each answer is a line with the status and its message. The status is -1 if the IR or the request is at
// fault, and -2 if the call took too many operations.

#include "check/check.h"
#include "driver/loading.h"
#include "interp/interpreter.h"

#include <fmt/format.h>

#include <fcntl.h>
#include <iostream>
#include <sstream>
#include <sys/mman.h>
#include <unistd.h>

namespace arrayc {
namespace {

/// Empty if it cannot be mapped.
std::span<std::byte> mapArena(const char* path) {
    const int file = open(path, O_RDWR);
    const auto size = static_cast<size_t>(lseek(file, 0, SEEK_END));
    void* start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    return start == MAP_FAILED ? std::span<std::byte>{} : std::span(static_cast<std::byte*>(start), size);
}

std::string answer(const ir::Module& module, const Sources& sources, std::span<std::byte> arena,
                   const std::string& request) {
    std::istringstream words(request);
    std::string name;
    int64_t mostSteps = 0;
    words >> name >> mostSteps;
    const auto isNamed = [&](const ir::Function& each) { return each.signature.name == name; };
    const auto function = std::ranges::find_if(module.exports, isNamed);
    if (function == module.exports.end()) {
        throw std::logic_error(fmt::format("there is no export '{}'", name));
    }
    const ir::Values& parameters = (*function)[ir::Function::body].parameters;
    std::vector<uint64_t> arguments;
    for (uint64_t word = 0; words >> word;) {
        const bool isPointer = arguments.size() < parameters.size() &&
                               function->elementOf(parameters[arguments.size()]) == ir::Element::Pointer;
        if (isPointer && word > arena.size()) {
            throw std::logic_error(fmt::format("the offset {} is outside the arena", word));
        }
        arguments.push_back(isPointer ? reinterpret_cast<uint64_t>(arena.data() + word) : word);
    }
    const interp::Outcome outcome = interp::run(module, *function, arguments, mostSteps);
    std::cerr << outcome.printed;
    if (outcome.stepsLeft < 0) {
        return fmt::format("-2 it takes more than {} operations", mostSteps);
    }
    const std::string place = outcome.span.file ? sources.describe(outcome.span) + ": " : "";
    return fmt::format("{} {}{}", static_cast<int>(outcome.status), place, outcome.message);
}

int serve(const char* path, const char* arenaPath) {
    Sources sources;
    Diagnostics diagnostics;
    const std::span<std::byte> arena = mapArena(arenaPath);
    if (arena.empty()) {
        diagnostics.error({}, fmt::format("cannot map the arena '{}'", arenaPath));
    }
    const Loaded loaded = load({.inputs = {path}}, sources, diagnostics);
    const ir::Module module = diagnostics.any() ? ir::Module{} : check::check(loaded.program, sources, diagnostics);
    if (diagnostics.any()) {
        std::cerr << diagnostics.render(sources);
        return 1;
    }
    std::cout << "ready" << std::endl;
    for (std::string request; std::getline(std::cin, request);) {
        std::string line;
        try {
            line = answer(module, sources, arena, request);
        } catch (const std::logic_error& fault) {
            line = fmt::format("-1 {}", fault.what());
        }
        std::ranges::replace(line, '\n', ' ');
        std::cout << line << std::endl;
    }
    return 0;
}

} // namespace
} // namespace arrayc

int main(int count, char** words) {
    if (count != 3) {
        std::cerr << "usage: arrayc-interpret FILE ARENA\n";
        return 2;
    }
    return arrayc::serve(words[1], words[2]);
}
