#include "ir/walk.h"
#include "passes/passes.h"

namespace arrayc::passes {

using namespace ir;

namespace {

/// The operations in `loop` that use the array, and an axis on which each has the loop's index.
std::optional<std::pair<std::vector<OpId>, ptrdiff_t>> findOwnAxis(const Function& function, OpId loop, ValueId array) {
    std::vector<OpId> accesses;
    walk(function, loop, [&](OpId op) {
        if (!function[op].operands.empty() && function[op].operands[0] == array) {
            accesses.push_back(op);
        }
    });
    for (ptrdiff_t axis = 0; axis < function.typeOf(array).rank; ++axis) {
        if (std::ranges::all_of(accesses, [&](OpId op) {
                return isAccess(function[op].code) &&
                       function[op].operands[axis + 1] == function.indexOf(function[loop]);
            })) {
            return std::pair(accesses, axis);
        }
    }
    return std::nullopt;
}

bool moveInto(Function& function, OpId allocation, OpId loop) {
    const ValueId array = function[allocation].result();
    const auto found = function[loop].code == Opcode::Loop ? findOwnAxis(function, loop, array) : std::nullopt;
    if (!found) {
        return false;
    }
    const auto& [accesses, axis] = *found;
    for (const OpId access : accesses) {
        function[access].operands.erase(function[access].operands.begin() + axis + 1);
    }
    function[allocation].operands.erase(function[allocation].operands.begin() + axis);
    if (--function[array].type.rank == 0 && !function[allocation].text.empty()) {
        function.remarks.push_back({Remark::Kind::Promoted, function[allocation].span, function[allocation].text});
    }
    std::vector<OpId>& body = function[function[loop].body()].ops;
    body.insert(body.begin(), allocation);
    return true;
}

bool contractRegion(Function& function, RegionId region) {
    std::vector<OpId>& ops = function[region].ops;
    std::unordered_map<ValueId, std::vector<OpId>> users;
    for (const OpId op : ops) {
        for (const ValueId value : freeValues(function, op)) {
            users[value].push_back(op);
        }
    }
    bool changed = std::erase_if(ops, [&](OpId op) {
                       if (function[op].code != Opcode::Allocate) {
                           return false;
                       }
                       const std::vector<OpId>& all = users[function[op].result()];
                       return all.size() == 1 && moveInto(function, op, all[0]);
                   }) > 0;
    for (const OpId op : ops) {
        for (const RegionId nested : function[op].regions) {
            changed = contractRegion(function, nested) || changed;
        }
    }
    return changed;
}

} // namespace

bool contractArrays(Function& function) {
    return contractRegion(function, Function::body);
}

} // namespace arrayc::passes
