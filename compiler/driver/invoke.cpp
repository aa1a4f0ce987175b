#include "driver/invoke.h"

#include "driver/files.h"
#include "driver/linking.h"
#include "driver/pipeline.h"
#include "driver/translation.h"
#include "run/bench.h"
#include "run/display.h"
#include "run/npy.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/Support/FileUtilities.h>

namespace arrayc {
namespace {

using run::Failure;

/// The export of that name, or of a generic one the first instance that takes the arguments.
size_t chooseExport(const ir::Module& module, const Invocation& invocation, const Sources& sources) {
    std::vector<size_t> instances;
    std::vector<std::string_view> names;
    for (const ir::Function& function : module.exports) {
        if (function.signature.name == invocation.function) {
            return names.size();
        }
        if (sources.text(function.signature.span) == invocation.function) {
            instances.push_back(names.size());
        }
        names.push_back(function.signature.name);
    }
    if (instances.empty()) {
        throw Failure{fmt::format("there is no export '{}'", invocation.function),
                      names.empty() ? "write 'export' before a function"
                                    : fmt::format("the exports are {}", fmt::join(names, ", "))};
    }
    const auto suited = std::ranges::find_if(instances, [&](size_t position) {
        const ir::Signature& signature = module.exports[position].signature;
        return run::suits(signature, run::matchArguments(signature, invocation.arguments));
    });
    return suited != instances.end() ? *suited : instances.front();
}

void keepOnly(ir::Module& module, size_t position) {
    module.exports = {module.exports[position]};
    module.schedules = {{0, module.schedules[position]}};
}

/// Those of `--size`, and those that `-D` fixes.
std::map<std::string, int64_t> sizesOf(const Options& options, const Invocation& invocation,
                                       const ir::Signature& signature) {
    std::map<std::string, int64_t> sizes = invocation.sizes;
    for (const ir::Slot& slot : signature.slots) {
        if (slot.role == ir::Slot::Role::Size && options.definitions.contains(slot.name)) {
            sizes.try_emplace(slot.name, parseSize(options.definitions.at(slot.name)).value_or(0));
        }
    }
    return sizes;
}

void checkOutputs(const Invocation& invocation, const ir::Signature& signature,
                  const std::vector<std::string>& sources) {
    const auto results = std::ranges::count(signature.slots, ir::Slot::Role::Output, &ir::Slot::role);
    const auto updated = std::ranges::count(signature.slots, ir::Slot::Role::Inout, &ir::Slot::role);
    const std::vector<std::string>& paths = invocation.outputs;
    if (!paths.empty() && std::ssize(paths) != results && std::ssize(paths) != results + updated) {
        throw Failure{fmt::format("'{}' has {} results and {} inout arrays, and -o names {} files", signature.name,
                                  results, updated, paths.size()),
                      "give -o once for each result, and then once for each inout array or for none"};
    }
    for (const std::string& path : paths) {
        const auto isSame = [&](const std::string& other) { return isSameFile(path, other); };
        if (std::ranges::any_of(sources, isSame) || std::ranges::count_if(paths, isSame) > 1) {
            throw Failure{fmt::format("the output '{}' is a source file or another output", path)};
        }
    }
}

std::optional<run::Library> load(const Options& options, ir::Module module, const Sources& sources,
                                 Diagnostics& diagnostics) {
    Translation translation = translate(options, std::move(module), sources, diagnostics);
    const std::optional<std::string> bytes =
        diagnostics.any() ? std::nullopt
                          : link(std::move(translation.content), OutputKind::SharedLibrary, options, diagnostics);
    if (!bytes) {
        return std::nullopt;
    }
    fmt::print(stderr, "{}", translation.explanation);
    llvm::SmallString<128> path;
    if (const std::error_code error = llvm::sys::fs::createTemporaryFile("arrayc", "so", path)) {
        throw Failure{"cannot make a temporary file: " + error.message()};
    }
    const llvm::FileRemover remover(path);
    return writeFiles({{std::string(path), *bytes, true}}, diagnostics) ? std::optional(run::Library(std::string(path)))
                                                                        : std::nullopt;
}

bool deliver(const Invocation& invocation, const std::vector<run::Call::Result>& results, Diagnostics& diagnostics) {
    std::vector<std::string> contents;
    std::string text;
    for (const auto& [name, value] : results) {
        if (contents.size() < invocation.outputs.size()) {
            contents.push_back(run::writeNpy(value));
            continue;
        }
        const std::string shown = run::display(value);
        const bool isNamed = results.size() > 1 && !name.empty();
        text += fmt::format("{}{}\n", isNamed ? name + (shown.find('\n') == std::string::npos ? " = " : " =\n") : "",
                            shown);
    }
    std::vector<OutputFile> files;
    files.reserve(contents.size());
    for (const std::string& content : contents) {
        files.push_back({invocation.outputs[files.size()], content});
    }
    return writeFiles(files, diagnostics) && writeStandardOutput(text, diagnostics);
}

} // namespace

bool invoke(const Options& options, const Invocation& invocation, const Loaded& loaded, Sources& sources,
            Diagnostics& diagnostics) {
    std::optional<ir::Module> module = checkProgram(options, loaded.program, sources, diagnostics);
    if (!module) {
        return false;
    }
    try {
        keepOnly(*module, chooseExport(*module, invocation, sources));
        const ir::Function& function = module->exports.front();
        checkOutputs(invocation, function.signature, loaded.paths);
        const std::map<std::string, int64_t> sizes = sizesOf(options, invocation, function.signature);
        run::Call call(*module, function, run::matchArguments(function.signature, invocation.arguments),
                       invocation.isBench ? &sizes : nullptr);
        const std::optional<run::Library> library = load(options, *module, sources, diagnostics);
        if (!library) {
            return false;
        }
        if (invocation.isBench) {
            const std::vector<run::Timing> timings = run::measure(*library, call, invocation.seconds);
            return writeStandardOutput(
                (invocation.asJson ? run::asJson : run::asTable)(function.signature.name, call, timings), diagnostics);
        }
        library->invoke(call);
        return deliver(invocation, call.takeResults(), diagnostics);
    } catch (const Failure& failure) {
        diagnostics.error({}, failure.text).help(failure.help);
        return false;
    }
}

} // namespace arrayc
