#include "driver/pipeline.h"

#include "bindings/header.h"
#include "bindings/reserved_names.h"
#include "check/check.h"
#include "codegen/codegen.h"
#include "driver/counts.h"
#include "driver/stages.h"
#include "ir/printer.h"
#include "ir/walk.h"
#include "lower/lower.h"
#include "passes/passes.h"
#include "syntax/dump.h"

#include <fmt/format.h>
#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

namespace arrayc {
namespace {

std::string printExports(const ir::Module& module) {
    std::string text;
    for (const ir::Function& function : module.exports) {
        text += (text.empty() ? "" : "\n") + ir::print(function);
    }
    return text;
}

/// A function with more operations is huge: some 250 loop nests.
constexpr size_t largestOrdinaryExport = 10'000;

codegen::Versions lowerVersions(const Options& options, const ir::Function& function, const ir::Module& module,
                                const codegen::Machine& machine) {
    const bool isHuge = function.opCount() > largestOrdinaryExport;
    codegen::Versions versions;
    for (lower::Target target : llvm::ArrayRef(machine.targets).take_front(isHuge ? 2 : SIZE_MAX)) {
        if (isHuge) {
            // Few CPUs still need the lowest version of a portable build.
            target.effort = versions.empty() && machine.targets.size() > 1 ? lower::Effort::Least : lower::Effort::Less;
        }
        codegen::Version& version = versions.emplace_back(target, function);
        Stages(options, version.function).lower(module, target);
        version.routines = lower::outlineMath(version.function, target);
        for (ir::Function& routine : version.routines) {
            Stages(options, routine).lower(module, target);
        }
    }
    return versions;
}

/// An `extern` with the C name of an export would call that export.
void checkExternNames(const ir::Module& module, Diagnostics& diagnostics) {
    std::map<std::string_view, Span> exported;
    for (const ir::Function& function : module.exports) {
        exported[function.signature.name] = function.signature.span;
    }
    for (const ir::Function& function : module.exports) {
        walk(function, ir::Function::body, [&](ir::OpId id) {
            if (const ir::Op& op = function[id]; op.code == ir::Opcode::Extern && exported.contains(op.text)) {
                diagnostics.error(op.span, fmt::format("the extern function '{}' has the C name of an export", op.text))
                    .note("the export is here", exported.at(op.text));
            }
        });
    }
}

/// This comes after all the checks, so that `-D` cannot change what compiles.
void fixSizes(const Options& options, const check::Program& program, ir::Module& module, Diagnostics& diagnostics) {
    for (const auto& [name, text] : options.definitions) {
        std::string digits = llvm::StringRef(text).trim().str();
        std::erase(digits, '_');
        int64_t value = 0;
        const bool isExtent =
            !llvm::StringRef(digits).getAsInteger(0, value) && value >= 0 && value <= ir::maximumExtent;
        bool isSize = false;
        for (ir::Function& function : module.exports) {
            isSize = passes::fixSize(function, name, value) || isSize;
        }
        const bool isConstant = std::ranges::any_of(program.files, [&](const check::Program::File& file) {
            return std::ranges::any_of(file.tree.constants,
                                       [&](const ast::Constant& each) { return each.name.text == name; });
        });
        if (isSize && !isExtent) {
            diagnostics.error({},
                              fmt::format("-D {}: a size must be a whole number from 0 to 2^48, not '{}'", name, text));
        } else if (!isSize && !isConstant) {
            diagnostics.error({},
                              fmt::format("-D {0}: there is no constant '{0}', and no export has such a size", name));
        }
    }
}

/// Everything after the checks, which cannot fail.
std::string translate(const Options& options, ir::Module& module) {
    const Options quiet;
    for (auto& [name, function] : module.math) {
        Diagnostics none;
        Stages(quiet, function).checkParfors(none);
        Stages(quiet, function).optimizeMath();
    }
    for (ir::Function& function : module.exports) {
        Stages(options, function).optimize();
    }
    if (options.emit == Stage::Opt) {
        return printExports(module);
    }
    const std::vector<ir::Function> optimized =
        options.emit == Stage::Counts ? module.exports : std::vector<ir::Function>{};
    for (ir::Function& function : module.exports) {
        Stages(options, function).schedule();
    }
    if (options.emit == Stage::Loops) {
        return printExports(module);
    }
    const codegen::Machine machine = codegen::machineNamed(options.cpu).value_or(codegen::Machine{});
    std::vector<codegen::Versions> exports;
    exports.reserve(module.exports.size());
    for (const ir::Function& function : module.exports) {
        exports.push_back(lowerVersions(options, function, module, machine));
    }
    if (options.emit == Stage::Counts) {
        std::string text;
        for (size_t position = 0; position < exports.size(); ++position) {
            text += describeCounts(optimized[position], exports[position].back().function);
        }
        return text;
    }
    using codegen::Format;
    return codegen::generate(exports, machine,
                             options.emit == Stage::Llvm  ? Format::Llvm
                             : options.emit == Stage::Asm ? Format::Assembly
                                                          : Format::Object);
}

} // namespace

std::optional<Products> compile(const Options& options, const check::Program& program, Sources& sources,
                                Diagnostics& diagnostics) {
    const auto unlessFailed = [&](std::string content) {
        return diagnostics.any() ? std::nullopt : std::optional(Products{std::move(content)});
    };
    if (options.emit == Stage::Ast) {
        std::string text;
        for (const check::Program::File& file : program.files) {
            text += file.isInput ? syntax::dumpTree(file.tree) : "";
        }
        return Products{text};
    }
    ir::Module module = check::check(program, sources, diagnostics);
    const bool wellFormed = !diagnostics.any();
    const std::string checked = wellFormed && options.emit == Stage::Ir ? printExports(module) : "";
    std::vector<ir::Signature> signatures;
    for (ir::Function& function : module.exports) {
        function.signature.name.insert(0, options.prefix);
        signatures.push_back(function.signature);
        if (wellFormed) {
            Stages(options, function).checkParfors(diagnostics);
        }
    }
    bindings::checkExportNames(signatures, diagnostics);
    if (!diagnostics.any()) {
        checkExternNames(module, diagnostics);
        fixSizes(options, program, module, diagnostics);
    }
    if (diagnostics.any() || options.checkOnly || options.emit == Stage::Ir) {
        return unlessFailed(checked);
    }
    const std::string header = bindings::cHeader(signatures);
    return Products{options.emit == Stage::Header ? header : translate(options, module), header};
}

std::vector<std::string> passNames() {
    return Stages::names();
}

bool isKnownCpu(std::string_view name) {
    return codegen::machineNamed(name).has_value();
}

} // namespace arrayc
