#include "driver/translation.h"

#include "codegen/codegen.h"
#include "driver/counts.h"
#include "driver/scheduling.h"
#include "explain/explain.h"
#include "ir/entry.h"
#include "ir/printer.h"
#include "ir/walk.h"
#include "lower/lower.h"

#include <llvm/ADT/ArrayRef.h>

namespace arrayc {
namespace {

/// A function with more operations is large, with some 30 loop nests; or huge, with some 250.
constexpr size_t largestSmallExport = 1200;
constexpr size_t largestOrdinaryExport = 10'000;

/// One export, at each point of the pipeline that it has reached.
struct Export {
    const ir::Schedule& given;
    const ir::Function& checked;
    /// For the highest target.
    ir::Function scheduled;
    Decisions decisions;
    codegen::Versions versions;
    /// For a device, what is left of `scheduled` without its kernels.
    std::optional<ir::Function> onHost;
};

/// Whether it is the lowest version of a portable build. Few CPUs still need that, so it gets less compile time.
bool isFallback(lower::Target target, const codegen::Machine& machine) {
    return machine.targets.size() > 1 && target.level == machine.targets.front().level;
}

/// The fallback gets no rewrites.
ir::Function scheduledFor(const Options& options, const Export& done, lower::Target target,
                          const codegen::Machine& machine) {
    const bool isLowest = isFallback(target, machine);
    const schedule::Proposed shared = isLowest ? schedule::Proposed::Nothing : schedule::Proposed::ForAnyRegisters;
    if (done.decisions.proposed <= shared || done.onHost || target.level == machine.targets.back().level) {
        return done.onHost.value_or(done.scheduled);
    }
    ir::Function function = done.checked;
    Diagnostics none;
    scheduleExport(options, function, done.given, isLowest ? std::nullopt : std::optional(target), none);
    return function;
}

codegen::Versions lowerVersions(const Options& options, const Export& done, const ir::Module& module,
                                const codegen::Machine& machine) {
    const bool isHuge = done.scheduled.opCount() > largestOrdinaryExport;
    codegen::Versions versions;
    for (lower::Target target : llvm::ArrayRef(machine.targets).take_front(isHuge ? 2 : SIZE_MAX)) {
        if (isHuge) {
            target.effort = isFallback(target, machine) ? lower::Effort::Least : lower::Effort::Less;
        } else if (isFallback(target, machine) && done.scheduled.opCount() > largestSmallExport) {
            target.effort = lower::Effort::Less;
        }
        codegen::Version& version = versions.emplace_back(target, scheduledFor(options, done, target, machine));
        if (options.device == Device::Cpu) {
            loweringForCpu(options, module, target).run(options, version.function);
        } else {
            loweringHost(module, target).run(options, version.function);
        }
        version.routines = lower::outlineMath(version.function, target);
        for (ir::Function& routine : version.routines) {
            loweringForCpu(options, module, target).run(options, routine);
        }
    }
    return versions;
}

std::string explanationOf(const Options& options, const Export& done, const Sources& sources) {
    explain::History history = {done.decisions.optimized, done.decisions.marked.function, done.scheduled, {},
                                options.optimization,     options.device != Device::Cpu};
    for (const codegen::Version& version : done.versions) {
        history.lowered[version.target.name()] = version.function.remarks;
    }
    return explain::explain(history, sources);
}

/// For the stages from `Opt` to `Counts`.
std::string textOf(const Options& options, const Export& done) {
    const auto& [stages, all, proposed, placement, optimized, marked] = done.decisions;
    if (options.emit == Stage::Schedule) {
        return schedule::printSchedule(done.scheduled.signature.name.substr(options.prefix.size()), all,
                                       done.given.directives.size(), stages, placement, marked.directives);
    }
    if (options.emit == Stage::Counts) {
        return describeCounts(optimized, done.versions.back().function);
    }
    return ir::print(options.emit == Stage::Opt ? optimized : done.scheduled);
}

/// Floats must round as they do in the export, so with any it gets the same versions.
codegen::Versions lowerShapeFunction(const Options& options, const ir::Function& checked, const ir::Module& module,
                                     codegen::Machine machine) {
    const ir::Function shapes = ir::shapeFunctionOf(checked);
    const Options quiet = {.timesPasses = options.timesPasses, .optimization = options.optimization};
    const ir::Schedule none;
    Export done = {none, shapes, shapes};
    Diagnostics unused;
    scheduleExport(quiet, done.scheduled, none, std::nullopt, unused);
    bool rounds = false;
    walk(done.scheduled, ir::Function::body, [&](ir::OpId id) {
        for (const ir::ValueId result : done.scheduled[id].results) {
            rounds = rounds || ir::isFloat(done.scheduled.elementOf(result));
        }
    });
    if (!rounds) {
        machine.targets = {{machine.architecture()}};
    }
    return lowerVersions(quiet, done, module, machine);
}

std::string generate(const Options& options, const std::vector<codegen::Export>& exports,
                     const std::vector<gpu::Kernel>& kernels, const codegen::Machine& machine, const Sources& sources,
                     const codegen::PythonModule* python) {
    const Timed timed(options, "llvm");
    const codegen::DeviceCode code = codegen::generateKernels(kernels, options.device);
    if (options.emit >= Stage::Ptx) {
        return code.text;
    }
    using codegen::Format;
    const Format format = options.emit == Stage::Llvm  ? Format::Llvm
                          : options.emit == Stage::Asm ? Format::Assembly
                                                       : Format::Object;
    return codegen::generate(exports, {machine, format, options.addsDebugInfo ? &sources : nullptr,
                                       options.device == Device::Cpu ? nullptr : &code, python});
}

} // namespace

std::string printExports(const ir::Module& module) {
    std::string text;
    for (const ir::Function& function : module.exports) {
        text += (text.empty() ? "" : "\n") + ir::print(function);
    }
    return text;
}

void checkSchedules(const Options& options, const ir::Module& module, Diagnostics& diagnostics) {
    const Options tuned = {.timesPasses = options.timesPasses};
    for (const auto& [position, given] : module.schedules) {
        ir::Function copy = module.exports[position];
        scheduleExport(tuned, copy, given, std::nullopt, diagnostics);
    }
}

Translation translate(const Options& options, ir::Module module, const Sources& sources, Diagnostics& diagnostics,
                      const codegen::PythonModule* python) {
    const Options quiet = {.timesPasses = options.timesPasses};
    for (auto& [name, function] : module.math) {
        Diagnostics none;
        Step{checking(none), optimizingMath()}.run(quiet, function);
    }
    codegen::Machine machine = codegen::machineNamed(options.architecture, options.cpu).value_or(codegen::Machine{});
    // Beside a device the host has no vectors, and so no use for AVX-512.
    if (options.device != Device::Cpu && machine.targets.size() > 2) {
        machine.targets.pop_back();
    }
    std::vector<Export> exports;
    for (size_t position = 0; position < module.exports.size(); ++position) {
        const ir::Schedule& given = module.schedules[position];
        Export& done = exports.emplace_back(Export{given, module.exports[position], module.exports[position]});
        done.decisions =
            scheduleExport(options, done.scheduled, given, machine.targets.back(), diagnostics).value_or(Decisions{});
    }
    if (diagnostics.any()) {
        return {};
    }
    const Stage last = options.showsText() ? options.emit.value_or(Stage::Counts) : Stage::Asm;

    Translation translation;
    std::vector<gpu::Kernel> kernels;
    for (Export& done : exports) {
        if (last >= Stage::Counts) {
            if (options.device != Device::Cpu) {
                outlining(kernels).run(options, done.onHost.emplace(done.scheduled));
            }
            done.versions = lowerVersions(options, done, module, machine);
        }
        if (options.explains) {
            translation.explanation +=
                (translation.explanation.empty() ? "" : "\n") + explanationOf(options, done, sources);
        } else if (last <= Stage::Counts) {
            translation.content +=
                (translation.content.empty() || last == Stage::Counts ? "" : "\n") + textOf(options, done);
        }
    }
    if (last > Stage::Counts) {
        for (gpu::Kernel& kernel : kernels) {
            loweringKernel(module).run(options, kernel.function);
        }
        std::vector<codegen::Export> lowered;
        for (Export& done : exports) {
            lowered.push_back({std::move(done.versions), lowerShapeFunction(options, done.checked, module, machine)});
        }
        translation.content = generate(options, lowered, kernels, machine, sources, python);
    }
    return translation;
}

} // namespace arrayc
