#pragma once

// The passes, in the order in which they run.

#include "driver/options.h"
#include "ir/function.h"
#include "lower/target.h"
#include "support/diagnostics.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace arrayc {

/// Runs passes on one function. After each, it verifies the IR, and prints it if `--print-after` asks.
class Stages {
public:
    Stages(const Options& options, ir::Function& function) : options(options), function(function) {}

    static std::vector<std::string> names();

    /// Finishes what the checker began.
    void checkParfors(Diagnostics& diagnostics);
    /// Array IR to loop IR.
    void optimize();
    /// The same for a function of the prelude, whose roundings are all written out.
    void optimizeMath();
    void schedule();
    void lower(const ir::Module& module, lower::Target target);

private:
    void run(std::string_view name, llvm::function_ref<void(ir::Function&)> pass);
    bool changes(std::string_view name, llvm::function_ref<bool(ir::Function&)> pass);
    void simplify();
    void optimizeArrays();
    void optimizeLoops();

    const Options& options;
    ir::Function& function;
};

} // namespace arrayc
