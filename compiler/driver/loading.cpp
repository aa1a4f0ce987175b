#include "driver/loading.h"

#include "driver/files.h"
#include "syntax/parser.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/Support/FileSystem.h>

#include <filesystem>

namespace arrayc {
namespace {

class Loader {
public:
    Loader(const Options& options, Sources& sources, Diagnostics& diagnostics)
        : options(options), sources(sources), diagnostics(diagnostics) {}

    Loaded run() {
        std::deque<check::Program::File>& files = loaded.program.files;
        for (const std::string& input : options.inputs) {
            if (const std::optional<size_t> file = add(input)) {
                files[*file].isInput = true;
            }
        }
        // The list grows as imports are found.
        for (size_t importer = 0; importer < loaded.paths.size(); ++importer) {
            for (const ast::Import& import : files[importer].tree.imports) {
                const std::optional<std::string> path = find(import, loaded.paths[importer]);
                if (const std::optional<size_t> file = path ? add(*path) : std::nullopt) {
                    files[importer].imports.push_back(*file);
                }
            }
        }
        for (const auto& [name, value] : options.definitions) {
            addOverride(name, value);
        }
        loaded.program.floatMode = options.floatMode;
        loaded.program.isForGpu = options.device != Device::Cpu;
        loaded.program.traces = options.traces;
        return std::move(loaded);
    }

private:
    std::optional<size_t> add(const std::string& path) {
        const auto [entry, isNew] = positions.try_emplace(resolved(path));
        std::optional<std::string> text = isNew ? readFile(path, diagnostics) : std::nullopt;
        if (text) {
            entry->second = loaded.paths.size();
            loaded.paths.push_back(path);
            const FileId file = sources.add(path, std::move(*text));
            loaded.program.files.push_back(path.ends_with(".air")
                                               ? check::readCompiled(sources, file, diagnostics)
                                               : check::Program::File{syntax::parse(sources, file, diagnostics)});
        }
        return entry->second;
    }

    std::optional<std::string> find(const ast::Import& import, const std::string& importer) {
        std::vector<std::string> folders = options.importFolders;
        folders.insert(folders.begin(), std::filesystem::path(importer).parent_path().string());
        for (std::string& folder : folders) {
            const std::string path = (std::filesystem::path(folder) / import.path).string();
            if (llvm::sys::fs::is_regular_file(path)) {
                return path;
            }
            folder = fmt::format("'{}'", folder.empty() ? "." : folder);
        }
        diagnostics.error(import.span, fmt::format("cannot find the file '{}' to import", import.path))
            .note(fmt::format("it is not in {}", fmt::join(folders, " or ")))
            .help(import.path.ends_with(".arr") || import.path.ends_with(".air")
                      ? "add its folder with -I"
                      : "write the file's whole name, with its .arr");
        return std::nullopt;
    }

    void addOverride(const std::string& name, const std::string& value) {
        const size_t errors = diagnostics.count();
        const FileId file = sources.add("-D " + name, fmt::format("const {} = {}", name, value));
        const ast::File& tree = loaded.program.overrides.emplace_back(syntax::parse(sources, file, diagnostics));
        const auto isLambda = [](const ast::Function& function) { return function.linkage == ast::Linkage::Lambda; };
        const bool isAlone = tree.constants.size() == 1 && tree.imports.empty() && tree.schedules.empty() &&
                             std::ranges::all_of(tree.functions, isLambda);
        if (diagnostics.count() == errors && !isAlone) {
            diagnostics.error({}, fmt::format("the value of -D {} must be one expression", name));
        }
    }

    const Options& options;
    Sources& sources;
    Diagnostics& diagnostics;
    Loaded loaded;
    /// By the resolved path. A file that cannot be read has none.
    std::map<std::string, std::optional<size_t>> positions;
};

} // namespace

Loaded load(const Options& options, Sources& sources, Diagnostics& diagnostics) {
    return Loader(options, sources, diagnostics).run();
}

} // namespace arrayc
