#include "driver/stages.h"

#include "ir/printer.h"
#include "ir/verifier.h"
#include "ir/walk.h"
#include "lower/lower.h"
#include "passes/passes.h"
#include "schedule/schedule.h"

#include <fmt/format.h>

namespace arrayc {
namespace {

/// Each round of fusion deals with one level of the nests, and arrays have at most 8 axes.
constexpr int mostRounds = 12;

} // namespace

std::vector<std::string> Stages::names() {
    return {"check",        "parfor",       "simplify",         "prove",         "inline",
            "hoist",        "materialize",  "remove-copies",    "split-complex", "reciprocals",
            "independence", "fuse",         "contract",         "promote",       "unroll",
            "multiply-add", "guard-inputs", "choose-vectors",   "distribute",    "block-sums",
            "inline-math",  "flatten",      "carry-reductions", "vectorize",     "plan-memory"};
}

void Stages::run(std::string_view name, llvm::function_ref<void(ir::Function&)> pass) {
    pass(function);
    if (options.printAfter == name || options.printAfter == "all") {
        fmt::print(stderr, "# after {}\n{}\n", name, ir::print(function));
    }
    if (const std::optional<std::string> problem = ir::verify(function)) {
        throw std::logic_error(
            fmt::format("the pass '{}' broke the IR of '{}': {}", name, function.signature.name, *problem));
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

void Stages::optimize() {
    simplify();
    if (options.optimization == 0) {
        run("materialize", passes::materialize);
        run("split-complex", passes::splitComplex);
    } else {
        optimizeArrays();
        run("materialize", passes::materialize);
        simplify();
        run("remove-copies", passes::removeCopies);
        run("split-complex", passes::splitComplex);
        run("hoist", passes::hoist);
        optimizeLoops();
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
    run("guard-inputs", passes::guardInputs);
    simplify();
}

void Stages::optimizeMath() {
    simplify();
    optimizeArrays();
    run("materialize", passes::materialize);
    optimizeLoops();
}

void Stages::schedule() {
    if (options.optimization >= 2) {
        run("choose-vectors", schedule::chooseVectorLoops);
        run("distribute", schedule::distribute);
    }
    run("block-sums", schedule::blockSums);
    simplify();
    function = ir::compacted(function);
}

void Stages::lower(const ir::Module& module, lower::Target target) {
    run("inline-math", [&](ir::Function& subject) { lower::inlineMath(subject, module, target); });
    run("carry-reductions", lower::carryReductions);
    simplify();
    run("flatten", lower::flatten);
    run("vectorize", [&](ir::Function& subject) { lower::vectorize(subject, target); });
    simplify();
    run("plan-memory", lower::planMemory);
    function = ir::compacted(function);
}

} // namespace arrayc
