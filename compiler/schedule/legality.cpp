#include "schedule/legality.h"

#include "analysis/dependence.h"
#include "schedule/nest.h"

#include <fmt/ranges.h>
#include <llvm/Support/MathExtras.h>

namespace arrayc::schedule {

using namespace ir;

std::string whyNotIndependent(const Function& function, OpId loop) {
    const Op& op = function[loop];
    if (op.order == Order::Independent) {
        return "";
    }
    if (op.code == Opcode::While) {
        return "each iteration decides whether there is another";
    }
    if (contains(function, loop, Opcode::Print)) {
        return "it prints";
    }
    if (!op.plan.carries.empty()) {
        return fmt::format("each iteration needs '{}' as the one before left it",
                           fmt::join(op.plan.carries, "' and '"));
    }
    if (std::ranges::count(op.reducers, Reducer::Carried) > 0) {
        return "each iteration needs the running value from the one before";
    }
    analysis::Symbolic symbolic(function, analysis::Arithmetic::Ideal);
    const analysis::Footprint footprint(symbolic, analysis::Facts(symbolic), loop);
    for (const auto& [array, accesses] : footprint.accesses) {
        if (!footprint.owns(array)) {
            const std::string name = quoted(function, array);
            return footprint.onlyAccumulates(array)
                       ? fmt::format("its updates of {} must keep their order", name)
                       : fmt::format("an iteration may use an element of {} that another one writes", name);
        }
    }
    return "its iterations are not known to be independent";
}

std::string whyNotInLanes(const Function& function, OpId loop, const analysis::Scatters& scatters) {
    if (function[loop].order != Order::Independent) {
        return whyNotIndependent(function, loop);
    }
    if (const auto found = scatters.find(loop); found != scatters.end()) {
        return fmt::format("several iterations may update the same element of {}",
                           quoted(function, found->second.front().array));
    }
    const ValueSet inside = contains(function, loop, Opcode::Allocate) ? definedInside(function, loop) : ValueSet{};
    const auto isSharedShape = [&](const Values& shape) {
        return std::ranges::none_of(shape, [&](ValueId extent) { return inside.contains(extent); });
    };
    std::string reason;
    contains(function, loop, [&](const Op& op) {
        const bool hasOwnShape = op.code == Opcode::Allocate && !isSharedShape(op.operands);
        if (op.code == Opcode::Print) {
            reason = "it prints";
        } else if (hasOwnShape || op.code == Opcode::View) {
            reason = fmt::format("each iteration has its own shape for {}", quoted(function, op.result()));
        } else if (op.code == Opcode::Detach) {
            reason = fmt::format("each iteration has its own shape for {}", quoted(function, op.operands[0]));
        } else if (sorts(op.code)) {
            reason = "it sorts";
        }
        return !reason.empty();
    });
    return reason;
}

int64_t unrolledSizeOf(const Function& function, OpId loop) {
    // What a loop becomes in vectors, with its tail, counted in operations on 32 bytes.
    constexpr uint64_t overheadOfLoop = 30;
    constexpr uint64_t leastCopiesInLanes = 3;
    constexpr int lanesOfOperation = 8;
    const Op& op = function[loop];
    uint64_t size = op.code == Opcode::Call ? infoOf(Opcode::Call).cost : 1;
    for (const RegionId region : op.regions) {
        for (const OpId nested : function[region].ops) {
            size = llvm::SaturatingAdd<uint64_t>(size, unrolledSizeOf(function, nested));
        }
    }
    uint64_t copies = op.plan.unroll;
    if (isLoop(op.code) && copies == 1) {
        copies = !holdsLoop(function, loop) || op.plan.vectorized
                     ? std::max<uint64_t>(leastCopiesInLanes, op.plan.lanes / lanesOfOperation)
                     : 1;
        size = llvm::SaturatingAdd(size, overheadOfLoop / copies);
    }
    return static_cast<int64_t>(std::min<uint64_t>(llvm::SaturatingMultiply(size, copies), INT64_MAX));
}

} // namespace arrayc::schedule
