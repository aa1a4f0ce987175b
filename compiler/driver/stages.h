#pragma once

// The passes, in the order in which they run.

#include "driver/options.h"
#include "gpu/gpu.h"
#include "ir/module.h"
#include "lower/target.h"
#include "schedule/directives.h"
#include "schedule/text.h"
#include "support/diagnostics.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/Timer.h>

namespace arrayc {

/// What became of an export on its way to scheduled loops.
struct Decisions {
    std::vector<schedule::Stage> stages;
    /// The directives that were given, and then the rewrites that were chosen.
    ir::Schedule schedule;
    bool dependsOnTarget = false;
    schedule::Placement placement;
    std::vector<ir::Directive> marks;
    /// The function after the array passes, and once its loops are marked.
    ir::Function optimized;
    ir::Function marked;
};

/// Adds the time until the end of its scope to the table of `--time-passes`.
class Timed {
public:
    Timed(const Options& options, llvm::StringRef name)
        : timer(name, name, "passes", "arrayc passes", options.timesPasses) {}

private:
    llvm::NamedRegionTimer timer;
};

/// Runs passes on one function. After each, it verifies the IR, and prints it if `--print-after` asks.
class Stages {
public:
    Stages(const Options& options, ir::Function& function) : options(options), function(function) {}

    static std::vector<std::string> names();

    /// Finishes what the checker began.
    void checkParfors(Diagnostics& diagnostics);
    /// Array IR to scheduled loops. Gives nothing if it reported a directive. Below `-O2` the schedule is not used.
    /// Without a target, no rewrites are added to it.
    std::optional<Decisions> schedule(const ir::Schedule& given, std::optional<lower::Target> target,
                                      Diagnostics& diagnostics);
    /// Array IR to loop IR, for a function of the prelude, whose roundings are all written out.
    void optimizeMath();
    void lower(const ir::Module& module, lower::Target target);
    /// Takes the kernels out of a function that was scheduled for a device, and appends them.
    void outlineKernels(std::vector<gpu::Kernel>& kernels);
    void lowerKernel(const ir::Module& module);
    /// What is left of such a function.
    void lowerHost(const ir::Module& module, lower::Target target);

private:
    void run(std::string_view name, llvm::function_ref<void(ir::Function&)> pass);
    void run(std::string_view name, bool (*pass)(ir::Function&)) { changes(name, pass); }
    bool changes(std::string_view name, llvm::function_ref<bool(ir::Function&)> pass);
    void simplify();
    void optimizeArrays();
    void optimizeLoops();
    void optimizeTotals();
    void optimize();
    /// Throws a `schedule::Rejection`.
    void follow(const ir::Schedule& given, Decisions& decisions);
    std::optional<schedule::Rejection> settle(const ir::Schedule& given, Decisions& decisions);
    void addRewrites(const ir::Function& original, lower::Target target, Decisions& decisions);
    void finish(Decisions& decisions);
    void finishForDevice(Decisions& decisions);

    const Options& options;
    ir::Function& function;
};

} // namespace arrayc
