#include "schedule/marks.h"

#include "schedule/legality.h"
#include "schedule/nest.h"
#include "schedule/rewrites.h"
#include "schedule/stages.h"

#include <bit>

namespace arrayc::schedule {

using namespace ir;

namespace {

constexpr int64_t mostLanes = 256;
/// LLVM takes some seconds for a loop of this many operations.
constexpr int64_t largestUnrolled = 10'000;

} // namespace

void markVectorized(Function& function, OpId loop, int64_t lanes) {
    if (function[loop].plan.vectorized) {
        refuse("the loop {} is vectorised already", quoted(function[loop]));
    }
    loop = ungroup(function, loop);
    if (lanes == 1) {
        function[loop].plan.serial = true;
        return;
    }
    // A vector has a power of two of lanes, so a group of another size leaves some of them idle.
    const auto width = static_cast<int64_t>(lanes == 0 ? 0 : std::bit_ceil<uint64_t>(lanes));
    if (width != lanes && constantBoundOf(function, function[loop].operands[0]).value_or(INT64_MAX) > lanes) {
        const Label label = function[loop].plan.labels.front();
        const std::vector<Label> labels = function[loop].plan.labels;
        const LoopPair pair = split(function, loop, label, {label.stage, label.loop + "_lanes"}, lanes);
        function[pair.outer].plan.labels = labels;
        loop = pair.inner;
    }
    function[loop].plan.vectorized = true;
    function[loop].plan.lanes = static_cast<int>(width);
}

void markUnrolled(Function& function, OpId loop, int64_t factor) {
    Plan& plan = function[loop].plan;
    // More lanes are several vectors side by side, each with its own totals.
    if (plan.lanes > 0 && std::has_single_bit<uint64_t>(factor) && plan.lanes * factor <= mostLanes) {
        plan.lanes *= static_cast<int>(factor);
    } else {
        function[ungroup(function, loop)].plan.unroll = static_cast<int>(factor);
    }
}

int64_t stepsOfWhole(const Function& function, OpId loop) {
    const Op& op = function[loop];
    const std::optional<int64_t> bound = constantBoundOf(function, op.operands[0]);
    if (!bound) {
        throw Refusal{fmt::format("the extent of the loop {} is not a constant", quoted(op)),
                      "say how many iterations to take at a time, or split the loop first"};
    }
    const int64_t steps = (std::max<int64_t>(*bound, 1) - 1) / std::max(op.plan.lanes, op.plan.unroll) + 1;
    if (steps > mostLanes) {
        refuse("the loop {} has {} iterations, and at most {} can be taken at a time", quoted(op), steps, mostLanes);
    }
    return steps;
}

bool markStreams(Function& function, const std::string& stage, Streaming streaming) {
    ValueSet read;
    std::vector<OpId> stores;
    walk(function, Function::body, [&](OpId id) {
        const Op& op = function[id];
        if (analysis::touchesArray(function, op) && op.code != Opcode::Store) {
            read.insert(op.operands[0]);
        }
        if (std::ranges::count(op.plan.labels, stage, &Label::stage) > 0) {
            std::ranges::copy(function[op.body()].ops, std::back_inserter(stores));
        }
    });
    bool changed = false;
    for (const OpId id : stores) {
        Op& store = function[id];
        if (store.code != Opcode::Store || store.streaming >= streaming) {
            continue;
        }
        const Op& array = *function.definitionOf(store.operands[0]);
        const bool isResult = array.role == Role::Output && !read.contains(store.operands[0]);
        if (streaming == Streaming::IfLarge ? isResult : array.plan.purpose.empty()) {
            store.streaming = streaming;
            changed = true;
        }
    }
    return changed;
}

std::set<OpId> findNamedLoops(const Function& function) {
    std::map<Label, int> bearers;
    walk(function, Function::body, [&](OpId id) {
        for (const Label& label : function[id].plan.labels) {
            ++bearers[label];
        }
    });
    std::set<OpId> named;
    walk(function, Function::body, [&](OpId id) {
        const Plan& plan = function[id].plan;
        if (!plan.labels.empty() && bearers.at(plan.labels.front()) == 1 && !isVersion(plan.stage())) {
            named.insert(id);
        }
    });
    return named;
}

void checkMarksOf(const Function& function, OpId loop, const analysis::Scatters& scatters) {
    const Op& op = function[loop];
    if (const std::string reason = op.plan.parallel ? whyNotIndependent(function, loop) : ""; !reason.empty()) {
        refuse("the loop {} cannot run in parallel, because {}", quoted(op), reason);
    }
    if (const std::string reason = op.plan.vectorized ? whyNotInLanes(function, loop, scatters) : ""; !reason.empty()) {
        refuse("the loop {} cannot be vectorised, because {}", quoted(op), reason);
    }
    contains(function, loop, [&](const Op& inner) {
        if (op.plan.vectorized && &inner != &op && (inner.plan.vectorized || inner.plan.parallel)) {
            refuse("the loop {} cannot be vectorised, because the loop {} inside it is {}", quoted(op), quoted(inner),
                   inner.plan.vectorized ? "vectorised too" : "parallel");
        }
        return false;
    });
    if (op.plan.unroll > 1 && unrolledSizeOf(function, loop) > largestUnrolled) {
        refuse("unrolled, the loop {} would have more than {} operations", quoted(op), largestUnrolled);
    }
}

} // namespace arrayc::schedule
