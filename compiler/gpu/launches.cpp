#include "analysis/cost.h"
#include "gpu/block.h"
#include "gpu/gpu.h"
#include "gpu/kernels.h"
#include "gpu/mapping.h"
#include "ir/memory.h"
#include "passes/passes.h"
#include "schedule/nest.h"

namespace arrayc::gpu {

using namespace ir;

namespace {

/// About what crosses the bus both ways while one thread of a GPU does a cycle's worth of a CPU's work.
constexpr int64_t bytesOfCycle = 256;

bool isMapped(const Op& op) {
    return op.plan.onBlocks;
}

/// A nest of one iteration around a copy of the loop.
Values runInOneThread(Builder& builder, OpId id) {
    Function& function = builder.function;
    Values cells;
    for (const ValueId result : function[id].results) {
        cells.push_back(builder.allocate(function.elementOf(result), {}));
    }
    builder.forEach({builder.index(1)}, [&](const Values&) {
        const Values results = cloneWhole(builder, id);
        for (size_t slot = 0; slot < cells.size(); ++slot) {
            builder.store(cells[slot], {}, results[slot]);
        }
    });
    Plan& plan = builder.last().plan =
        schedule::helperPlan(function[id].plan, "runs a short sequential loop where its arrays are");
    plan.onBlocks = plan.onThreads = true;
    for (ValueId& cell : cells) {
        cell = builder.load(cell);
    }
    return cells;
}

/// Between the kernels of a host loop, a sequential loop runs on the device if that is quicker than moving its arrays.
void keepArraysOnDevice(Function& function, RegionId step) {
    rewriteOutermost(function, step, [&](Builder& builder, OpId id) -> std::optional<Values> {
        const Op& op = function[id];
        const auto keep = [&] { return keepWhole(builder, id); };
        if (!isLoop(op.code) || (!isMapped(op) && contains(function, id, isMapped))) {
            return std::nullopt;
        }
        if (isMapped(op) || op.code == Opcode::While || !whyNoKernel(function, id).empty()) {
            return keep();
        }
        ValueId largest = builder.index(0);
        for (const ValueId value : freeValues(function, id)) {
            largest = function.typeOf(value).isArray ? builder.max(largest, bytesOfArray(builder, value)) : largest;
        }
        const Values cost = {op.operands[0], analysis::estimateIteration(builder, id, id), builder.index(bytesOfCycle)};
        return builder.branch(
            builder.less(builder.product(cost), largest), [&] { return runInOneThread(builder, id); }, keep);
    });
}

void findHostLoops(Function& function, RegionId region) {
    for (const OpId id : function[region].ops) {
        const Op& op = function[id];
        if (op.code == Opcode::If) {
            std::ranges::for_each(op.regions, [&](RegionId arm) { findHostLoops(function, arm); });
        } else if (isLoop(op.code) && !isMapped(op) && contains(function, id, isMapped)) {
            keepArraysOnDevice(function, op.body());
        }
    }
}

Values launchNest(Builder& builder, OpId id, const analysis::Scatters& scatters, bool usesTiles) {
    const Nest nest(builder.function, id, scatters);
    std::optional<Tiling> tiling;
    if (usesTiles && nest.outermost().results.empty() && !scatters.contains(id)) {
        tiling = tileProduct(builder, nest);
        tiling = tiling ? tiling : tileWindows(builder, nest);
    }
    const auto general = [&] { return launchGeneral(builder, id, scatters); };
    if (!tiling || tiling->suits == builder.truth(false)) {
        return general();
    }
    const auto tiled = [&] {
        tiling->launch();
        return Values{};
    };
    return tiling->suits == builder.truth(true) ? tiled() : builder.branch(tiling->suits, tiled, general);
}

// Each nest stays in its place until its launches are made, since the bounds of its arrays rest on what is around it.
void launchNests(Function& function, const analysis::Scatters& scatters, bool usesTiles) {
    for (const OpId id : findNests(function)) {
        replace(function, id, [&](Builder& builder) { return launchNest(builder, id, scatters, usesTiles); });
    }
}

} // namespace

void makeLaunches(Function& function, bool usesTiles) {
    findHostLoops(function, Function::body);
    launchNests(function, analysis::findScatters(function), usesTiles);
    // The nests that serve those have no scatters.
    launchNests(function, {}, false);
}

void finishLaunches(Function& function) {
    passes::removeDeadCode(function, true);
    dropRepeatedBarriers(function);
    int count = 0;
    walk(function, Function::body, [&](OpId id) {
        if (function[id].code == Opcode::Launch) {
            function[id].text = fmt::format("{}_kernel{}", function.signature.name, ++count);
        }
    });
}

} // namespace arrayc::gpu
