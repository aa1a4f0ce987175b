#include "analysis/effects.h"
#include "lower/lower.h"

namespace arrayc::lower {

using namespace ir;

namespace {

class Planner {
public:
    explicit Planner(Function& function) : function(function) {
        walk(function, Function::body, [&](OpId id) {
            if (function[id].code == Opcode::Detach) {
                detached.insert(function[id].operands[0]);
            }
        });
    }

    void hoistAllocations(RegionId region) {
        for (const OpId id : std::exchange(function[region].ops, {})) {
            const Op& op = function[id];
            for (const RegionId nested : op.regions) {
                hoistAllocations(nested);
            }
            if (isLoop(op.code)) {
                Builder builder(function, region, op.span);
                hoistFrom(builder, id);
            }
            function[region].ops.push_back(id);
        }
    }

    void addFrees(RegionId region) {
        const std::vector<OpId> ops = std::exchange(function[region].ops, {});
        std::map<ValueId, OpId> lastUses;
        for (const OpId id : ops) {
            if (ownsMemory(function[id])) {
                lastUses[function[id].result()] = id;
            }
            forEachUse(function, id, [&](ValueId value) {
                if (const auto found = lastUses.find(value); found != lastUses.end()) {
                    found->second = id;
                }
            });
        }
        std::unordered_map<OpId, Values> endingAt;
        for (const auto& [array, op] : lastUses) {
            endingAt[op].push_back(array);
        }
        for (const OpId id : ops) {
            for (const RegionId nested : function[id].regions) {
                addFrees(nested);
            }
            function[region].ops.push_back(id);
            for (const ValueId array : endingAt[id]) {
                Builder(function, region, function[id].span).append({.code = Opcode::Free, .operands = {array}});
            }
        }
    }

private:
    [[nodiscard]] bool ownsMemory(const Op& op) const {
        return (op.code == Opcode::Allocate && !op.onStack && !detached.contains(op.result())) ||
               (op.code == Opcode::View && op.role == Role::Adopted);
    }

    /// A hoisted array is empty if the loop does not run, since its size may then be anything. It may also be negative
    /// until a check in the loop has passed, and an assertion may be there to keep it small.
    void hoistFrom(Builder& builder, OpId loop) {
        const ValueSet inside = definedInside(function, loop);
        bool followsAssertion = false;
        std::erase_if(function[function[loop].body()].ops, [&](OpId id) {
            Op& op = function[id];
            followsAssertion = followsAssertion || analysis::effectsOf(function, id).asserts;
            if (op.code != Opcode::Allocate || !ownsMemory(op) || op.operands.empty() ||
                std::ranges::any_of(op.operands, [&](ValueId extent) { return inside.contains(extent); })) {
                return false;
            }
            if (followsAssertion && !function.constantSizeOf(op.operands)) {
                return false;
            }
            for (ValueId& extent : op.operands) {
                extent = builder.max(extent, builder.index(0));
            }
            const ValueId runs = builder.less(builder.index(0), function[loop].operands[0]);
            op.operands[0] = builder.select(runs, op.operands[0], builder.index(0));
            function[builder.region].ops.push_back(id);
            return true;
        });
    }

    Function& function;
    ValueSet detached;
};

} // namespace

void planMemory(Function& function) {
    Planner planner(function);
    planner.hoistAllocations(Function::body);
    planner.addFrees(Function::body);
}

} // namespace arrayc::lower
