#include "driver/stages.h"

#include "ir/printer.h"
#include "ir/verifier.h"
#include "ir/walk.h"
#include "lower/lower.h"
#include "passes/passes.h"
#include "schedule/directives.h"
#include "schedule/proposals.h"
#include "schedule/schedule.h"

#include <fmt/format.h>

namespace arrayc {
namespace {

/// Each round of fusion deals with one level of the nests, and arrays have at most 8 axes.
constexpr int mostRounds = 12;
/// A tiled nest is some ten times the code, which an export with more operations than this cannot afford.
constexpr size_t largestRewritten = 3000;

} // namespace

std::vector<std::string> Stages::names() {
    return {"check",
            "parfor",
            "simplify",
            "prove",
            "inline",
            "hoist",
            "materialize",
            "short-sorts",
            "remove-copies",
            "exchange",
            "split-complex",
            "independence",
            "fuse",
            "contract",
            "unroll",
            "promote",
            "sink-loops",
            "keep-elements",
            "trim-fills",
            "old-values",
            "alternate",
            "reciprocals",
            "multiply-add",
            "restructure",
            "mark",
            "guard-inputs",
            "choose-marks",
            "join-rows",
            "version-tiles",
            "distribute",
            "stage-scatters",
            "block-sums",
            "unroll-runs",
            "unroll-marked",
            "split-edges",
            "inline-math",
            "carry-reductions",
            "narrow",
            "flatten",
            "prefetch",
            "vectorize",
            "join-runs",
            "plan-memory",
            "choose-mapping",
            "fixed-point",
            "spread",
            "launch",
            "finish-launches",
            "outline",
            "bind-buffers"};
}

void Stages::run(std::string_view name, llvm::function_ref<void(ir::Function&)> pass) {
    {
        const Timed timed(options, name);
        pass(function);
    }
    if (options.printAfter == name || options.printAfter == "all") {
        fmt::print(stderr, "# after {}\n{}\n", name, ir::print(function));
    }
    const Timed timed(options, "verify");
    if (const std::optional<ir::Problem> problem = ir::verify(function)) {
        throw std::logic_error(
            fmt::format("the pass '{}' broke the IR of '{}': {}", name, function.signature.name, problem->text));
    }
}

bool Stages::changes(std::string_view name, llvm::function_ref<bool(ir::Function&)> pass) {
    bool changed = false;
    run(name, [&](ir::Function& subject) { changed = pass(subject); });
    return changed;
}

void Stages::simplify() {
    run("simplify", passes::simplify);
}

void Stages::checkParfors(Diagnostics& diagnostics) {
    run("check", [](ir::Function&) {});
    run("parfor", [&](ir::Function& subject) { passes::checkParfors(subject, diagnostics); });
}

void Stages::optimizeArrays() {
    run("prove", passes::prove);
    simplify();
    run("inline", passes::inlineCheapArrays);
    simplify();
    run("hoist", passes::hoist);
    for (int round = 0; round < mostRounds && changes("inline", passes::inlineArrays); ++round) {
        simplify();
    }
    run("prove", passes::prove);
    simplify();
}

void Stages::optimizeLoops() {
    bool changed = true;
    for (int round = 0; round < mostRounds && changed; ++round) {
        run("independence", passes::findIndependentLoops);
        changed = changes("fuse", passes::fuseLoops);
        simplify();
        changed = changes("contract", passes::contractArrays) || changed;
        changed = changed || changes("unroll", passes::unrollLoops);
        simplify();
        run("promote", passes::promoteSmallArrays);
        simplify();
    }
}

void Stages::optimizeTotals() {
    bool changed = changes("sink-loops", passes::sinkUpdateLoops);
    if (changed) {
        run("hoist", passes::hoist);
    }
    for (int round = 0; round < mostRounds && changes("keep-elements", passes::keepElements); ++round) {
        run("promote", passes::promoteSmallArrays);
        simplify();
        changed = true;
    }
    if (changed) {
        optimizeLoops();
    }
}

void Stages::optimize() {
    simplify();
    if (options.optimization == 0) {
        run("materialize", passes::materialize);
        run("split-complex", passes::splitComplex);
    } else {
        optimizeArrays();
        run("materialize", passes::materialize);
        simplify();
        run("short-sorts", passes::expandShortSorts);
        run("remove-copies", passes::removeCopies);
        if (changes("exchange", passes::exchangeArrays)) {
            simplify();
        }
        run("split-complex", passes::splitComplex);
        run("hoist", passes::hoist);
        optimizeLoops();
        optimizeTotals();
        run("trim-fills", passes::trimFills);
        if (changes("old-values", passes::readOldValuesInPlace)) {
            simplify();
        }
        if (changes("alternate", passes::alternateArrays)) {
            simplify();
            run("remove-copies", passes::removeCopies);
            optimizeLoops();
        }
        run("prove", passes::prove);
        simplify();
        run("hoist", passes::hoist);
        if (function.floatMode == ir::FloatMode::Fast) {
            run("reciprocals", passes::useReciprocals);
            run("hoist", passes::hoist);
        }
        simplify();
        if (function.floatMode != ir::FloatMode::Strict) {
            run("multiply-add", passes::fuseMultiplyAdds);
        }
    }
    simplify();
}

void Stages::optimizeMath() {
    simplify();
    optimizeArrays();
    run("materialize", passes::materialize);
    optimizeLoops();
}

void Stages::follow(const ir::Schedule& given, Decisions& decisions) {
    optimize();
    schedule::numberCopies(function);
    decisions.optimized = function = ir::compacted(function);
    decisions.placement = schedule::findPlacement(function, given, decisions.stages);
    if (given.directives.empty()) {
        return;
    }
    schedule::Applier applier(function, given, decisions.stages);
    if (changes("restructure", [&](ir::Function&) { return applier.restructure(); })) {
        simplify();
        run("prove", passes::prove);
        simplify();
        run("hoist", passes::hoist);
        simplify();
    }
    run("mark", [&](ir::Function&) { applier.mark(); });
}

// Whether an input may be overwritten in place depends on the final order of the loops.
void Stages::finish(Decisions& decisions) {
    run("guard-inputs", passes::guardInputs);
    if (options.optimization >= 2) {
        run("choose-marks", [&](ir::Function& subject) { decisions.marks = schedule::chooseMarks(subject); });
    }
    decisions.marked = function;
    schedule::release(function);
    run("join-rows", schedule::joinRows);
    run("version-tiles", schedule::versionTiles);
    run("distribute", schedule::distribute);
    if (options.optimization >= 2) {
        run("stage-scatters", schedule::stageScatters);
    }
    run("block-sums", [&](ir::Function& subject) { schedule::blockSums(subject, options.device); });
    if (options.optimization >= 2) {
        run("unroll-runs", schedule::unrollForRuns);
    }
    run("unroll-marked", schedule::unrollMarked);
    simplify();
    if (options.optimization >= 2) {
        run("promote", passes::promoteSmallArrays);
        function = ir::compacted(function);
        run("split-edges", schedule::splitEdges);
        simplify();
    }
    function = ir::compacted(function);
}

void Stages::finishForDevice(Decisions& decisions) {
    run("guard-inputs", passes::guardInputs);
    run("choose-mapping", [&](ir::Function& subject) { decisions.marks = gpu::chooseMapping(subject); });
    decisions.marked = function;
    schedule::release(function);
    if (options.optimization >= 2) {
        run("fixed-point", gpu::addInFixedPoint);
        run("spread", gpu::spreadInnerLoops);
    }
    run("launch", [&](ir::Function& subject) { gpu::makeLaunches(subject, options.optimization >= 2); });
    run("block-sums", [&](ir::Function& subject) { schedule::blockSums(subject, options.device); });
    run("unroll-marked", schedule::unrollMarked);
    run("finish-launches", gpu::finishLaunches);
    function = ir::compacted(function);
}

// The array passes go their own way until a directive needs a stage that they have inlined or fused.
std::optional<schedule::Rejection> Stages::settle(const ir::Schedule& given, Decisions& decisions) {
    int attempts = 1;
    for (ir::Function start = function;; function = start, ++attempts) {
        try {
            follow(given, decisions);
            break;
        } catch (const schedule::Rejection& rejection) {
            if (!schedule::holdStagesOf(start, given, *rejection.directive)) {
                return rejection;
            }
        }
    }
    // Printed beside directives that needed another attempt, these would be tried on the earlier ones too.
    if (attempts > 1) {
        decisions.placement.directives.clear();
    }
    return std::nullopt;
}

// A proposal is tried just as if the user had written it, and is dropped if it is refused.
void Stages::addRewrites(const ir::Function& original, lower::Target target, Decisions& decisions) {
    const schedule::Registers registers = {target.vectorBytes(), target.vectorRegisters()};
    std::set<std::string> refused;
    const bool isForCpu = options.device == Device::Cpu;
    const auto propose = [&](ir::Schedule& more) {
        return isForCpu ? schedule::proposeRewrites(decisions.optimized, registers, refused, more)
                        : schedule::proposeRewritesForGpu(decisions.optimized, refused, more);
    };
    for (ir::Schedule more = decisions.schedule; propose(more); more = decisions.schedule) {
        decisions.dependsOnTarget = isForCpu;
        ir::Function attempt = original;
        Decisions outcome = {decisions.stages, more, isForCpu};
        if (const std::optional<schedule::Rejection> rejection = Stages(options, attempt).settle(more, outcome)) {
            if (!refused.insert(rejection->directive->stage.text).second) {
                return;
            }
        } else {
            function = std::move(attempt);
            decisions = std::move(outcome);
        }
    }
}

std::optional<Decisions> Stages::schedule(const ir::Schedule& given, std::optional<lower::Target> target,
                                          Diagnostics& diagnostics) {
    Decisions decisions = {schedule::listStages(function), options.optimization >= 2 ? given : ir::Schedule{}};
    if (!schedule::checkStageNames(given, decisions.stages, diagnostics)) {
        return std::nullopt;
    }
    const ir::Function original = function;
    if (const std::optional<schedule::Rejection> rejection = settle(decisions.schedule, decisions)) {
        diagnostics.error(rejection->span, rejection->refusal.text).help(rejection->refusal.help);
        return std::nullopt;
    }
    if (options.optimization >= 2 && target && function.opCount() <= largestRewritten) {
        addRewrites(original, *target, decisions);
    }
    options.device == Device::Cpu ? finish(decisions) : finishForDevice(decisions);
    return decisions;
}

void Stages::outlineKernels(std::vector<gpu::Kernel>& kernels) {
    run("flatten", lower::flatten);
    passes::removeDeadCode(function, true);
    run("outline", [&](ir::Function& subject) { gpu::outlineKernels(subject, kernels); });
}

void Stages::lowerKernel(const ir::Module& module) {
    run("inline-math", [&](ir::Function& subject) { lower::inlineMath(subject, module, lower::gpuTarget); });
    run("carry-reductions", lower::carryReductions);
    run("flatten", lower::flatten);
    function = ir::compacted(function);
}

void Stages::lowerHost(const ir::Module& module, lower::Target target) {
    run("inline-math", [&](ir::Function& subject) { lower::inlineMath(subject, module, target); });
    run("carry-reductions", lower::carryReductions);
    run("flatten", lower::flatten);
    run("plan-memory", lower::planMemory);
    run("bind-buffers", gpu::bindBuffers);
}

void Stages::lower(const ir::Module& module, lower::Target target) {
    run("inline-math", [&](ir::Function& subject) { lower::inlineMath(subject, module, target); });
    run("carry-reductions", lower::carryReductions);
    if (options.optimization >= 2) {
        run("narrow", lower::narrowIntegers);
    }
    simplify();
    run("flatten", lower::flatten);
    if (options.optimization >= 2) {
        run("prefetch", lower::prefetchForChains);
    }
    run("vectorize", [&](ir::Function& subject) { lower::vectorize(subject, target); });
    simplify();
    run("join-runs", [&](ir::Function& subject) { lower::joinRuns(subject, target); });
    run("plan-memory", lower::planMemory);
    function = ir::compacted(function);
}

} // namespace arrayc
