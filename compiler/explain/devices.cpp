#include "explain/devices.h"

#include "gpu/gpu.h"
#include "ir/walk.h"
#include "schedule/legality.h"

#include <fmt/format.h>

namespace arrayc::explain {

using namespace ir;

namespace {

bool launches(const Function& function, const Op& loop) {
    return std::ranges::any_of(function[loop.body()].ops, [&](OpId id) {
        return contains(function, id, [](const Op& op) { return op.plan.onBlocks; });
    });
}

std::string whyOnHost(Function& function, OpId id, const std::vector<const Op*>& around) {
    const Op& loop = function[id];
    if (!around.empty() && !launches(function, *around.back())) {
        return "it is inside " + around.back()->plan.name();
    }
    if (loop.order != Order::Independent) {
        return schedule::whyNotIndependent(function, id);
    }
    const std::string reason = gpu::whyNoKernel(function, id);
    return reason.empty() ? "the schedule says so" : reason;
}

} // namespace

std::string whereLoopRuns(Function& function, OpId loop, const std::vector<const Op*>& around) {
    const Plan& plan = function[loop].plan;
    if (plan.onBlocks) {
        return plan.onThreads ? "runs on the device, on blocks and threads" : "runs on the device, on blocks";
    }
    if (plan.onThreads) {
        return "runs on the device, on the threads of a team";
    }
    if (std::ranges::any_of(around, [](const Op* outer) { return outer->plan.onBlocks; })) {
        return "runs on the device, in each thread";
    }
    return fmt::format("{} the host, because {}",
                       launches(function, function[loop]) ? "launches its kernels from" : "runs on",
                       whyOnHost(function, loop, around));
}

void addKernels(const Function& function, Report& report) {
    walk(function, Function::body, [&](OpId id) {
        if (const Op& op = function[id]; op.code == Opcode::Launch) {
            report.add(op.span, fmt::format("{}, for {}, {}", op.text, op.plan.name(), op.plan.purpose));
        }
    });
}

} // namespace arrayc::explain
