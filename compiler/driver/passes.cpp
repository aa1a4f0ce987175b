#include "driver/passes.h"

#include "ir/walk.h"
#include "lower/lower.h"
#include "passes/passes.h"
#include "schedule/schedule.h"

namespace arrayc {
namespace {

using ir::Function;

// The passes that stand in several places.
const Step simplify = Step::of("simplify", passes::simplify);
const Step prove = Step::of("prove", passes::prove);
const Step hoist = Step::of("hoist", passes::hoist);
const Step materialize = Step::of("materialize", passes::materialize);
const Step removeCopies = Step::of("remove-copies", passes::removeCopies);
const Step splitComplex = Step::of("split-complex", passes::splitComplex);
const Step promote = Step::of("promote", passes::promoteSmallArrays);
const Step guardInputs = Step::of("guard-inputs", passes::guardInputs);
const Step unrollMarked = Step::of("unroll-marked", schedule::unrollMarked);
const Step carryReductions = Step::of("carry-reductions", lower::carryReductions);
const Step flatten = Step::of("flatten", lower::flatten);
const Step planMemory = {Step::of("place-on-stack", lower::placeOnStack), Step::of("plan-memory", lower::planMemory)};
const Step compact = Step::of({}, [](Function& function) { function = ir::compacted(function); });

const Step fuseArrays = {
    prove,    simplify, Step::of("inline", passes::inlineCheapArrays),
    simplify, hoist,    Step::of("inline", passes::inlineArrays).then(simplify).repeated(),
    prove,    simplify,
};

const Step fuseOneLevel = {
    Step::of("independence", passes::findIndependentLoops),
    Step::of("fuse", passes::fuseLoops),
    simplify,
    Step::of("contract", passes::contractArrays),
};

const Step fuseLoops =
    Step{fuseOneLevel.otherwise(Step::of("unroll", passes::unrollLoops)), simplify, promote, simplify}.repeated();

const Step keepTotals = {
    Step::of("sink-loops", passes::sinkUpdateLoops).then(hoist),
    Step::of("keep-elements", passes::keepElements).then({promote, simplify}).repeated(),
};

Step blockSums(Device device) {
    return Step::of("block-sums", [device](Function& function) { schedule::blockSums(function, device); });
}

Step inlineMath(const ir::Module& module, lower::Target target) {
    return Step::of("inline-math",
                    [&module, target](Function& function) { lower::inlineMath(function, module, target); });
}

Step recordMarks(Marked& marked) {
    return Step::of({}, [&](Function& function) {
        marked.function = function;
        schedule::release(function);
    });
}

} // namespace

Step checking(Diagnostics& diagnostics) {
    return {
        Step::of("check", [](Function&) {}),
        Step::of("parfor", [&](Function& function) { passes::checkParfors(function, diagnostics); }),
    };
}

Step optimizing(const Options& options, ir::FloatMode mode) {
    const Step all = {
        fuseArrays,
        materialize,
        simplify,
        Step::of("short-sorts", passes::expandShortSorts),
        removeCopies,
        Step::of("store-rotated", passes::storeRotated).then({simplify, removeCopies}),
        Step::of("exchange", passes::exchangeArrays).then(simplify),
        splitComplex,
        hoist,
        fuseLoops,
        keepTotals.then(fuseLoops),
        Step::of("trim-fills", passes::trimFills),
        Step::of("old-values", passes::readOldValuesInPlace).then(simplify),
        Step::of("alternate", passes::alternateArrays).then({simplify, removeCopies, fuseLoops}),
        Step::of("merge-updates", passes::mergeUpdates),
        prove,
        simplify,
        hoist,
        Step{Step::of("reciprocals", passes::useReciprocals), hoist}.onlyIf(mode == ir::FloatMode::Fast),
        simplify,
        Step::of("multiply-add", passes::fuseMultiplyAdds).onlyIf(mode != ir::FloatMode::Strict),
    };
    const Step fewest = {materialize, splitComplex};
    return {simplify, all.onlyIf(options.optimization > 0), fewest.onlyIf(options.optimization == 0), simplify};
}

Step optimizingMath() {
    return {simplify, fuseArrays, materialize, fuseLoops};
}

Step following(std::optional<schedule::Applier>& applier) {
    return {
        Step::of("restructure", [&](Function&) { return applier.value().restructure(); })
            .then({simplify, prove, simplify, hoist, simplify}),
        Step::of("mark", [&](Function&) { applier.value().mark(); }),
    };
}

// Whether an input may be overwritten in place depends on the final order of the loops, so it is guarded only here.
Step markingForCpu(const Options& options, Marked& marked) {
    const bool isTuned = options.optimization >= 2;
    return {
        guardInputs,
        Step::of("choose-marks", [&](Function& function) { marked.directives = schedule::chooseMarks(function); })
            .onlyIf(isTuned),
        recordMarks(marked),
        Step::of("join-rows", schedule::joinRows),
        Step::of("version-tiles", schedule::versionTiles),
        Step::of("distribute", schedule::distribute),
        Step::of("stage-scatters", schedule::stageScatters).onlyIf(isTuned),
        Step::of("sieve", schedule::sieveLoops).onlyIf(isTuned),
        blockSums(options.device),
        Step::of("unroll-runs", schedule::unrollForRuns).onlyIf(isTuned),
        unrollMarked,
        simplify,
        Step{promote, compact, Step::of("split-edges", schedule::splitEdges), simplify}.onlyIf(isTuned),
        compact,
    };
}

Step markingForDevice(const Options& options, Marked& marked) {
    const bool isTuned = options.optimization >= 2;
    return {
        guardInputs,
        Step::of("choose-mapping", [&](Function& function) { marked.directives = gpu::chooseMapping(function); }),
        recordMarks(marked),
        Step::of("fixed-point", gpu::addInFixedPoint).onlyIf(isTuned),
        Step::of("spread", gpu::spreadInnerLoops).onlyIf(isTuned),
        Step::of("launch", [isTuned](Function& function) { gpu::makeLaunches(function, isTuned); }),
        blockSums(options.device),
        unrollMarked,
        Step::of("finish-launches", gpu::finishLaunches),
        compact,
    };
}

Step loweringForCpu(const Options& options, const ir::Module& module, lower::Target target) {
    const bool isTuned = options.optimization >= 2;
    return {
        inlineMath(module, target),
        carryReductions,
        Step::of("narrow", lower::narrowIntegers).onlyIf(isTuned),
        simplify,
        flatten,
        Step::of("prefetch", lower::prefetchForChains).onlyIf(isTuned),
        Step::of("vectorize", [target](Function& function) { lower::vectorize(function, target); }),
        simplify,
        Step::of("join-runs", [target](Function& function) { lower::joinRuns(function, target); }),
        planMemory,
        compact,
    };
}

Step outlining(std::vector<gpu::Kernel>& kernels) {
    return {
        flatten,
        Step::of({}, [](Function& function) { passes::removeDeadCode(function, true); }),
        Step::of("outline", [&](Function& function) { gpu::outlineKernels(function, kernels); }),
    };
}

Step loweringKernel(const ir::Module& module) {
    return {inlineMath(module, lower::gpuTarget), carryReductions, flatten, compact};
}

Step loweringHost(const ir::Module& module, lower::Target target) {
    return {inlineMath(module, target), carryReductions, flatten, planMemory,
            Step::of("bind-buffers", gpu::bindBuffers)};
}

std::vector<std::string> passNames() {
    const Options options;
    const ir::Module module;
    Diagnostics diagnostics;
    std::optional<schedule::Applier> applier;
    Marked marked;
    std::vector<gpu::Kernel> kernels;
    const Step all = {checking(diagnostics),
                      optimizing(options, {}),
                      following(applier),
                      markingForCpu(options, marked),
                      loweringForCpu(options, module, {}),
                      markingForDevice(options, marked),
                      outlining(kernels),
                      loweringHost(module, {})};
    std::vector<std::string> names;
    all.listNames(names);
    return names;
}

} // namespace arrayc
