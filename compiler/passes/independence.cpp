// Which loops have independent iterations: the check of `parfor`, and the same question about `for`.

#include "analysis/collision.h"
#include "analysis/dependence.h"
#include "analysis/effects.h"
#include "passes/passes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace arrayc::passes {

using namespace ir;
using analysis::Footprint;

namespace {

void forEachLoop(Function& function, Order order, llvm::function_ref<void(OpId, const Footprint&)> visit) {
    analysis::Symbolic symbolic(function, analysis::Arithmetic::Ideal);
    walkWithFacts(function, Function::body, analysis::Facts(symbolic), [&](OpId id, const analysis::Facts& facts) {
        if (function[id].code == Opcode::Loop && function[id].order == order) {
            visit(id, Footprint(symbolic, facts, id));
        }
    });
}

std::string_view verbOf(const Op& access) {
    return access.code == Opcode::Load ? "read" : access.code == Opcode::Store ? "written" : "updated";
}

std::string describe(const Function& function, const Op& loop, const analysis::Collision& collision) {
    std::vector<std::string> arguments;
    arguments.reserve(collision.arguments.size());
    for (const auto& [position, value] : collision.arguments) {
        arguments.push_back(fmt::format("{} = {}", function.signature.slots[position].name, value));
    }
    const std::string when = arguments.empty() ? "" : fmt::format(" when {}", fmt::join(arguments, ", "));
    if (loop.text.empty()) {
        return fmt::format("for example, iterations {} and {}, counting from 0, collide{}", collision.first,
                           collision.second, when);
    }
    return fmt::format("for example, the iterations {0} = {1} and {0} = {2} collide{3}", loop.text,
                       loop.number + collision.first, loop.number + collision.second, when);
}

void reportConflict(Function& function, OpId id, std::pair<OpId, OpId> race, Diagnostics& diagnostics) {
    const Op& loop = function[id];
    const Op& first = function[race.first];
    const Op& second = function[race.second];
    const std::string& name = function.definitionOf(first.operands[0])->text;
    const bool isScalar = function.typeOf(first.operands[0]).rank == 0;
    const auto& [write, other] = analysis::changesArray(first) ? std::tie(first, second) : std::tie(second, first);
    Diagnostic& error = diagnostics.error(
        write.span,
        fmt::format(
            "the iterations of a parfor are not independent: {}'{}' that one of them changes here may be {} by another",
            isScalar ? "the variable " : "an element of ", name, verbOf(other)));
    if (other.span != write.span) {
        error.note(fmt::format("'{}' is {} here", name, verbOf(other)), other.span);
    }
    error.note("in this parfor", loop.span);
    if (const std::optional<analysis::Collision> collision =
            analysis::findCollision(function, id, race.first, race.second)) {
        error.note(describe(function, loop, *collision));
    }
    error.help(isScalar ? "a reduction is only ever updated, by one of +=, -=, *=, &=, |=, ^=, v = min(v, e) and v = "
                          "max(v, e); otherwise use 'for'"
                        : "write into another array, or use 'for'; if you know that no two iterations meet, use "
                          "'@unchecked parfor'");
}

/// The two accesses that break the rules, preferring a pair that shows why the array is no reduction.
std::optional<std::pair<OpId, OpId>> findRace(const Function& function, const Footprint& footprint, ValueId array) {
    if (footprint.onlyAccumulates(array)) {
        return std::nullopt;
    }
    const auto race = footprint.conflict(array, footprint, array);
    if (race && function[race->first].code == Opcode::Accumulate &&
        function[race->first].reducers == function[race->second].reducers) {
        for (const Footprint::Access& access : footprint.accesses.at(array)) {
            if (function[access.op].reducers != function[race->first].reducers) {
                return std::pair(race->first, access.op);
            }
        }
    }
    return race;
}

void reportRaces(Function& function, bool ofScalars, Diagnostics& diagnostics) {
    forEachLoop(function, Order::Claimed, [&](OpId loop, const Footprint& footprint) {
        for (const auto& [array, accesses] : footprint.accesses) {
            const auto race =
                (function.typeOf(array).rank == 0) == ofScalars ? findRace(function, footprint, array) : std::nullopt;
            if (race) {
                reportConflict(function, loop, *race, diagnostics);
            }
        }
    });
}

} // namespace

// Scalars are checked while they are still cells. Arrays are checked once their indices are plain values, in a copy
// of the function from which the idle clamps of slices are gone.
void checkParfors(Function& function, Diagnostics& diagnostics) {
    removeDeadCode(function, true);
    reportRaces(function, true, diagnostics);
    promoteCells(function);
    simplifyKeepingStores(function);
    std::vector<OpId> claimed;
    walk(function, Function::body, [&](OpId op) {
        if (function[op].order == Order::Claimed) {
            claimed.push_back(op);
        }
    });
    if (claimed.empty()) {
        return;
    }
    Function copy = function;
    // The first round finds that bounds do not count from the end, and the second that they need no clamps.
    for (int round = 0; round < 2; ++round) {
        proveIdeally(copy);
        simplifyKeepingStores(copy);
    }
    reportRaces(copy, false, diagnostics);
    for (const OpId loop : claimed) {
        function[loop].order = Order::Independent;
    }
}

void findIndependentLoops(Function& function) {
    forEachLoop(function, Order::Sequential, [&](OpId id, const Footprint& footprint) {
        Op& loop = function[id];
        const auto inAnyOrder = [&](const auto& entry) {
            const ValueId array = entry.first;
            return function.mayRegroup(footprint.onlyAccumulates(array).value_or(Reducer::Carried),
                                       function.elementOf(array)) ||
                   footprint.owns(array);
        };
        if (std::ranges::count(loop.reducers, Reducer::Carried) == 0 && !contains(function, id, Opcode::Print) &&
            std::ranges::all_of(footprint.accesses, inAnyOrder)) {
            loop.order = Order::Independent;
        }
    });
}

} // namespace arrayc::passes
