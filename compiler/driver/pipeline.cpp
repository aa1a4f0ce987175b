#include "driver/pipeline.h"

#include "bindings/header.h"
#include "bindings/reserved_names.h"
#include "check/check.h"
#include "codegen/codegen.h"
#include "driver/counts.h"
#include "driver/stages.h"
#include "ir/printer.h"
#include "syntax/dump.h"
#include "syntax/parser.h"

namespace arrayc {
namespace {

std::string printExports(const ir::Module& module) {
    std::string text;
    for (const ir::Function& function : module.exports) {
        text += (text.empty() ? "" : "\n") + ir::print(function);
    }
    return text;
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
    for (const ir::Function& function : module.exports) {
        codegen::Versions& versions = exports.emplace_back(machine.targets.size(), function);
        for (size_t position = 0; position < versions.size(); ++position) {
            Stages(options, versions[position]).lower(module, machine.targets[position]);
        }
    }
    if (options.emit == Stage::Counts) {
        std::string text;
        for (size_t position = 0; position < exports.size(); ++position) {
            text += describeCounts(optimized[position], exports[position].back());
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

std::optional<Products> compile(const Options& options, Sources& sources, FileId file, Diagnostics& diagnostics) {
    const auto unlessFailed = [&](std::string content) {
        return diagnostics.any() ? std::nullopt : std::optional(Products{std::move(content)});
    };
    if (options.emit == Stage::Tokens) {
        return unlessFailed(syntax::dumpTokens(sources, file, diagnostics));
    }
    const ast::File tree = syntax::parse(sources, file, diagnostics);
    if (diagnostics.any() || options.emit == Stage::Ast) {
        return unlessFailed(diagnostics.any() ? "" : syntax::dumpTree(tree));
    }
    ir::Module module = check::check(tree, sources, diagnostics);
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
