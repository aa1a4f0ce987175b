#include "driver/command_line.h"

#include "driver/linking.h"
#include "driver/pipeline.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/StringRef.h>

#include <algorithm>
#include <array>
#include <cctype>

namespace arrayc {
namespace {

/// In the order of `Stage`.
constexpr std::array<std::string_view, 9> stageNames = {"tokens", "ast",    "ir",   "header", "opt",
                                                        "loops",  "counts", "llvm", "asm"};
static_assert(stageNames.size() == static_cast<size_t>(Stage::Asm) + 1);

constexpr const char* examples = R"(Examples:
  arrayc blur.arr -o libblur.so    a shared library, and libblur.h beside it
  arrayc blur.arr -o libblur.a     an archive that holds the runtime too
  arrayc blur.arr -o blur.o        link it with $(arrayc --print-runtime) -lm -pthread
  arrayc blur.arr --emit=loops     show the loops that the arrays became)";

CLI::Option* addChoice(CLI::App& app, const std::string& option, const std::string& description,
                       const std::vector<std::string>& choices) {
    const std::string listed = fmt::format("{}", fmt::join(choices, ", "));
    return app.add_option(option)->description(description + ": " + listed)->check([=](const std::string& value) {
        const bool isChoice = std::find(choices.begin(), choices.end(), value) != choices.end();
        return isChoice ? "" : fmt::format("'{}' is not one of {}", value, listed);
    });
}

// A check gives what is wrong with an option's value, or nothing.

std::string checkCpu(const std::string& name) {
    return isKnownCpu(name) ? ""
                            : fmt::format("unknown CPU '{}'; try portable, native, or a name like x86-64-v3", name);
}

std::string checkPrefix(const std::string& prefix) {
    const auto isNameCharacter = [](unsigned char byte) { return std::isalnum(byte) != 0 || byte == '_'; };
    const bool startsName = std::all_of(prefix.begin(), prefix.end(), isNameCharacter) && std::isdigit(prefix[0]) == 0;
    return startsName ? "" : fmt::format("a C name cannot start with '{}'", prefix);
}

void declareOptions(CLI::App& app, Options& options) {
    app.set_version_flag("--version", "arrayc " ARRAYC_VERSION, "Print the version");
    app.set_help_flag("-h,--help", "Print this help");
    auto* input = app.add_option("input", options.inputs, "The .arr files to compile")->type_name("FILE");
    const auto addRepeated = [&](const std::string& name, const std::string& type, const std::string& description,
                                 const std::function<void(const std::string&)>& add) {
        return app.add_option(name)->description(description)->type_name(type)->take_all()->each(add);
    };
    const auto appendTo = [](std::vector<std::string>& list) {
        return [&list](const std::string& item) { list.push_back(item); };
    };
    addRepeated("-I", "FOLDER", "Also look for imports here", appendTo(options.importFolders));
    addRepeated("-D", "NAME=VALUE", "Override a constant, or fix a size", [&](const std::string& definition) {
        const auto [name, value] = llvm::StringRef(definition).split('=');
        if (name.empty() || !checkPrefix(name.str()).empty() || value.trim().empty()) {
            throw CLI::ValidationError(fmt::format("'{}' is not of the form NAME=VALUE", definition));
        }
        options.definitions[name.str()] = value.str();
    });
    addRepeated("-l", "LIBRARY", "Link a .so with this library, for extern functions", appendTo(options.libraries));
    addRepeated("-L", "FOLDER", "Also look for libraries here", appendTo(options.libraryFolders));

    // As with C compilers, a later option overrides an earlier one.
    app.option_defaults()->take_last();
    auto* output =
        app.add_option("-o,--output", options.output, "What to write: a .so, .a or .o file, or the text of --emit")
            ->type_name("FILE");
    auto* header = app.add_option("--header", options.header, "Where the C header goes (default: beside the output)")
                       ->type_name("FILE");
    app.add_option("--prefix", options.prefix, "Put this before the name of each C function")->check(checkPrefix);
    addChoice(app, "-O", "How much to optimise (default: 2)", {"0", "1", "2"})
        ->type_name("LEVEL")
        ->each([&](const std::string& level) { options.optimization = std::stoi(level); });
    addChoice(app, "--fp", "What may change the rounding of floats", {"strict", "default", "fast"})
        ->type_name("MODE")
        ->each([&](const std::string& mode) {
            options.floatMode = mode == "strict" ? ir::FloatMode::Strict
                                : mode == "fast" ? ir::FloatMode::Fast
                                                 : ir::FloatMode::Default;
        });
    app.add_option("--cpu", options.cpu, "portable (default), native, or a CPU's name")
        ->type_name("NAME")
        ->check(checkCpu);

    auto* emit =
        addChoice(app, "--emit", "Show a stage instead of making a library", {stageNames.begin(), stageNames.end()})
            ->type_name("STAGE")
            ->each([&](const std::string& name) {
                options.emit = static_cast<Stage>(std::ranges::find(stageNames, name) - stageNames.begin());
            })
            ->excludes(header);
    std::vector<std::string> passes = passNames();
    passes.emplace_back("all");
    addChoice(app, "--print-after", "Show the IR after a pass", passes)
        ->type_name("PASS")
        ->each([&](const std::string& name) { options.printAfter = name; });
    app.add_flag("--check", options.checkOnly, "Only report errors")->excludes(output, header, emit);
    app.add_flag("--print-runtime", options.printRuntime, "Print the path of the archive that a .o file needs")
        ->excludes(input);
}

/// Checks what no single option can, and fills in the header's path.
void complete(Options& options) {
    if (options.printRuntime) {
        return;
    }
    if (options.inputs.empty()) {
        throw CLI::ValidationError("no input file");
    }
    if (options.checkOnly || options.emit) {
        return;
    }
    if (options.output.empty()) {
        throw CLI::ValidationError("nothing to do: name an output with -o, or use --check or --emit");
    }
    const std::optional<OutputName> name = parseOutputName(options.output);
    if (!name) {
        throw CLI::ValidationError(fmt::format("the output '{}' must end in .so, .a or .o", options.output));
    }
    if (options.header.empty()) {
        options.header = name->stem + ".h";
    }
}

} // namespace

std::variant<Options, ExitStatus> parseCommandLine(std::span<const char* const> arguments) {
    Options options;
    CLI::App app("Compiles array programs to C libraries.", "arrayc");
    app.footer(examples);
    declareOptions(app, options);
    try {
        app.parse(static_cast<int>(arguments.size()), arguments.data());
        complete(options);
    } catch (const CLI::Success& request) {
        app.exit(request);
        return ExitStatus::Success;
    } catch (const CLI::ParseError& error) {
        fmt::print(stderr, "arrayc: error: {}\nhelp: 'arrayc --help' lists the options\n", error.what());
        return ExitStatus::WrongCommandLine;
    }
    return options;
}

} // namespace arrayc
