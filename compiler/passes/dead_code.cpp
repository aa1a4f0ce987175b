#include "analysis/effects.h"
#include "passes/passes.h"

namespace arrayc::passes {

using namespace ir;

namespace {

/// Marks what the function's effects depend on. A check lives as long as the operation that holds it.
class Liveness {
public:
    Liveness(const Function& function, bool keepStores)
        : function(function), liveOps(function.opCount()), liveValues(function.valueCount()),
          parents(function.opCount()), keepStores(keepStores) {
        survey(Function::body, {});
        markChecks(Function::body);
        pendingValues = function[Function::body].yields;
        while (!pendingOps.empty() || !pendingValues.empty()) {
            for (const OpId op : std::exchange(pendingOps, {})) {
                markOp(op);
            }
            for (const ValueId value : std::exchange(pendingValues, {})) {
                markValue(value);
            }
        }
    }

    [[nodiscard]] bool isLive(OpId op) const { return liveOps[op.index]; }
    [[nodiscard]] bool isLive(ValueId value) const { return liveValues[value.index]; }

private:
    void survey(RegionId region, OpId parent) {
        for (const OpId id : function[region].ops) {
            const Op& op = function[id];
            parents[id.index] = parent;
            if (analysis::changesArray(op) && op.code != Opcode::Detach) {
                const bool local = function.definedBy(op.operands[0], Opcode::Allocate) != nullptr;
                (local && !keepStores ? writers[op.operands[0]] : pendingOps).push_back(id);
            } else if (op.code == Opcode::Print || op.code == Opcode::Trace || op.code == Opcode::Fence ||
                       op.code == Opcode::Enter || (op.code == Opcode::View && op.role != Role::Adopted) ||
                       op.status == Status::Assert || op.status == Status::Argument) {
                pendingOps.push_back(id);
            }
            for (size_t slot = 0; isLoop(op.code) && slot < op.results.size(); ++slot) {
                resultOfParameter[function[op.body()].parameters[slot + 1]] = op.results[slot];
            }
            for (const RegionId nested : op.regions) {
                survey(nested, id);
            }
        }
    }

    void markChecks(RegionId region) {
        std::ranges::copy_if(function[region].ops, std::back_inserter(pendingOps), [&](OpId op) {
            return function[op].code == Opcode::Check || function[op].code == Opcode::Prefetch ||
                   function[op].code == Opcode::Barrier;
        });
    }

    void markOp(OpId id) {
        if (!id || liveOps[id.index]) {
            return;
        }
        liveOps[id.index] = true;
        pendingOps.push_back(parents[id.index]);
        const Op& op = function[id];
        pendingValues.insert(pendingValues.end(), op.operands.begin(),
                             isLoop(op.code) ? op.operands.begin() + 1 : op.operands.end());
        if (op.code == Opcode::Build || op.code == Opcode::While) {
            pendingValues.push_back(function[op.body()].yields.back());
        }
        for (const RegionId region : op.regions) {
            markChecks(region);
        }
    }

    void markValue(ValueId value) {
        if (liveValues[value.index]) {
            return;
        }
        liveValues[value.index] = true;
        if (const auto found = resultOfParameter.find(value); found != resultOfParameter.end()) {
            pendingValues.push_back(found->second);
        }
        if (const auto found = writers.find(value); found != writers.end()) {
            pendingOps.insert(pendingOps.end(), found->second.begin(), found->second.end());
        }
        pendingOps.push_back(function[value].definition);
        const Op* op = function.definitionOf(value);
        if (op == nullptr || (op->code != Opcode::If && !isLoop(op->code))) {
            return;
        }
        const size_t slot = std::ranges::find(op->results, value) - op->results.begin();
        for (const RegionId region : op->regions) {
            pendingValues.push_back(function[region].yields[slot]);
        }
        if (isLoop(op->code)) {
            pendingValues.push_back(op->operands[slot + 1]);
            if (op->reducers[slot] >= Reducer::ArgMin) {
                pendingValues.push_back(op->results[op->reducers[slot] == Reducer::Position ? slot - 1 : slot + 1]);
            }
        }
    }

    const Function& function;
    std::vector<bool> liveOps;
    std::vector<bool> liveValues;
    std::vector<OpId> parents;
    bool keepStores;
    std::unordered_map<ValueId, std::vector<OpId>> writers;
    std::unordered_map<ValueId, ValueId> resultOfParameter;
    std::vector<OpId> pendingOps;
    Values pendingValues;
};

void removeResult(Function& function, Op& op, ptrdiff_t slot) {
    op.results.erase(op.results.begin() + slot);
    for (const RegionId region : op.regions) {
        function[region].yields.erase(function[region].yields.begin() + slot);
    }
    if (isLoop(op.code)) {
        Values& parameters = function[op.body()].parameters;
        parameters.erase(parameters.begin() + slot + 1);
        op.operands.erase(op.operands.begin() + slot + 1);
        op.reducers.erase(op.reducers.begin() + slot);
    }
}

void sweep(Function& function, RegionId region, const Liveness& liveness) {
    std::erase_if(function[region].ops, [&](OpId op) { return !liveness.isLive(op); });
    for (const OpId id : function[region].ops) {
        Op& op = function[id];
        for (ptrdiff_t slot = std::ssize(op.results) - 1; slot >= 0 && (op.code == Opcode::If || isLoop(op.code));
             --slot) {
            if (!liveness.isLive(op.results[slot])) {
                removeResult(function, op, slot);
            }
        }
        for (const RegionId nested : op.regions) {
            sweep(function, nested, liveness);
        }
    }
}

} // namespace

void removeDeadCode(Function& function, bool keepStores) {
    sweep(function, Function::body, Liveness(function, keepStores));
}

} // namespace arrayc::passes
