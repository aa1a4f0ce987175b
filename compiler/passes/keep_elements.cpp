// A loop that keeps a total in an element of an array, as in `y[i] += a[i, j] * x[j]`, works on a cell instead.

#include "analysis/dependence.h"
#include "analysis/effects.h"
#include "ir/loops.h"
#include "passes/boxes.h"
#include "passes/passes.h"

namespace arrayc::passes {

using namespace ir;
using analysis::Facts;

namespace {

/// An element of an array that a loop uses. Any others that it uses differ by a constant index.
struct Kept {
    /// One of the accesses to it.
    OpId write;
    /// If other iterations may update it at the same time, the loop collects its updates, and makes them as one.
    std::optional<Reducer> reducer;
    /// Whether it may be touched only if the loop runs.
    bool needsGuard = false;
};

class Finder {
public:
    explicit Finder(const Function& function)
        : function(function), wrapping(function, analysis::Arithmetic::Wrapping),
          ideal(function, analysis::Arithmetic::Ideal) {
        survey(Function::body, Facts(wrapping), Facts(ideal));
    }

    std::unordered_map<OpId, Kept> found;

private:
    /// A loop gets its turn once none inside it has an element left to keep.
    void survey(RegionId region, Facts facts, Facts idealFacts) {
        for (const OpId id : function[region].ops) {
            const Op& op = function[id];
            const size_t before = found.size();
            if (op.order == Order::Independent) {
                around.emplace_back(id, idealFacts);
            }
            for (const RegionId nested : op.regions) {
                survey(nested, facts.inside(op, nested), idealFacts.inside(op, nested));
            }
            if (op.order == Order::Independent) {
                around.pop_back();
            }
            if (op.code == Opcode::Loop && found.size() == before) {
                visit(id, facts);
            }
            facts.pass(op);
            idealFacts.pass(op);
        }
    }

    void visit(OpId loop, const Facts& facts) {
        const ValueSet inside = definedInside(function, loop);
        const auto varies = [&](ValueId value) { return inside.contains(value); };
        walk(function, function[loop].body(), [&](OpId id) {
            const Op& op = function[id];
            if (!found.contains(loop) && isAccess(op.code) && op.code != Opcode::Load && op.operands.size() > 2 &&
                std::none_of(op.operands.begin(), op.operands.end() - 1, varies) && !isHeld(function, loop)) {
                const bool isCertain = std::ranges::count(function[function[loop].body()].ops, id) > 0;
                if (const std::optional<Kept> kept = examine(loop, id, isCertain, facts)) {
                    found.try_emplace(loop, *kept);
                }
            }
        });
    }

    /// A write `isCertain` if each iteration makes it.
    std::optional<Kept> examine(OpId loop, OpId id, bool isCertain, const Facts& facts) {
        const Op& write = function[id];
        Kept kept = {id};
        const ValueId array = write.operands[0];
        const Values indices = function.indicesOf(write);
        const auto anyUse = [&](llvm::function_ref<bool(const Op&)> test) {
            return contains(function, loop, [&](const Op& op) {
                return !op.operands.empty() && op.operands[0] == array &&
                       !(isAccess(op.code) && areApart(function, function.indicesOf(op), indices)) && test(op);
            });
        };
        const auto isElsewhere = [&](const Op& op) { return !isAccess(op.code) || function.indicesOf(op) != indices; };
        const bool isInBounds = facts.provesPlainlyInBounds(write);
        if (anyUse(isElsewhere) || (!isInBounds && (!isCertain || contains(function, loop, Opcode::Check)))) {
            return std::nullopt;
        }
        const auto shares = [&](const auto& outer) {
            return !analysis::Footprint(ideal, outer.second, outer.first).owns(array);
        };
        if (function[loop].order == Order::Independent || std::ranges::any_of(around, shares)) {
            if (anyUse([&](const Op& op) { return op.code != Opcode::Accumulate || op.reducers != write.reducers; })) {
                return std::nullopt;
            }
            kept.reducer = write.reducers[0];
        }
        // Without an axis of its own, an iteration may own the element just because the others skip this loop.
        const auto hasAxis = [&](const auto& outer) {
            return std::ranges::count(indices, function.indexOf(function[outer.first])) > 0 ||
                   definedInside(function, outer.first).contains(array);
        };
        kept.needsGuard = !isInBounds || !std::ranges::all_of(around, hasAxis);
        return isCertain || !kept.needsGuard ? std::optional(kept) : std::nullopt;
    }

    const Function& function;
    analysis::Symbolic wrapping;
    analysis::Symbolic ideal;
    /// The independent loops that the survey is in, and what holds before each.
    std::vector<std::pair<OpId, Facts>> around;
};

Values runOnCell(Builder& builder, OpId loop, const Kept& kept) {
    Function& function = builder.function;
    const ValueId array = function[kept.write].operands[0];
    const Values indices = function.indicesOf(function[kept.write]);
    const Element element = function.elementOf(array);
    const ValueId cell = builder.allocate(element, {}, function.definitionOf(array)->text);
    builder.store(cell, {},
                  kept.reducer ? builder.identity(*kept.reducer, Type::scalar(element)) : builder.load(array, indices));
    Values results = cloneWhole(builder, loop);
    walk(function, builder.last().body(), [&](OpId id) {
        if (Op& op = function[id]; isAccess(op.code) && op.operands[0] == array && function.indicesOf(op) == indices) {
            op.operands.erase(op.operands.begin() + 1, op.operands.begin() + 1 + std::ssize(indices));
            op.operands[0] = cell;
        }
    });
    builder.write(kept.reducer, array, indices, builder.load(cell));
    return results;
}

} // namespace

bool keepElements(Function& function) {
    const std::unordered_map<OpId, Kept> found = Finder(function).found;
    rewrite(function, Function::body, [&](Builder& builder, OpId id) -> std::optional<Values> {
        if (!found.contains(id)) {
            return std::nullopt;
        }
        const Kept& kept = found.at(id);
        const auto run = [&] { return runOnCell(builder, id, kept); };
        const auto skip = [&] { return initialValuesOf(function[id]); };
        return kept.needsGuard ? builder.branch(builder.less(builder.index(0), function[id].operands[0]), run, skip)
                               : run();
    });
    return !found.empty();
}

} // namespace arrayc::passes
