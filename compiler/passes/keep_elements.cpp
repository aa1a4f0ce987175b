// A loop that keeps a total in an element of an array, as in `y[i] += a[i, j] * x[j]`, works on a cell instead.

#include "analysis/dependence.h"
#include "analysis/effects.h"
#include "passes/passes.h"

namespace arrayc::passes {

using namespace ir;
using analysis::Facts;

namespace {

/// The one element of an array that a loop uses.
struct Kept {
    ValueId array;
    Values indices;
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
        for (const OpId id : function[function[loop].body()].ops) {
            const Op& op = function[id];
            if (isAccess(op.code) && op.code != Opcode::Load && op.operands.size() > 2 &&
                std::none_of(op.operands.begin(), op.operands.end() - 1, varies) && !isHeld(function, loop)) {
                if (const std::optional<Kept> kept = examine(loop, op, facts)) {
                    found.try_emplace(loop, *kept);
                }
            }
        }
    }

    std::optional<Kept> examine(OpId loop, const Op& write, const Facts& facts) {
        Kept kept = {write.operands[0], function.indicesOf(write)};
        const auto anyUse = [&](llvm::function_ref<bool(const Op&)> test) {
            return contains(function, loop, [&](const Op& op) {
                return !op.operands.empty() && op.operands[0] == kept.array && test(op);
            });
        };
        const auto isElsewhere = [&](const Op& op) {
            return !isAccess(op.code) || function.indicesOf(op) != kept.indices;
        };
        const bool isInBounds = facts.provesPlainlyInBounds(write);
        if (anyUse(isElsewhere) || (!isInBounds && contains(function, loop, Opcode::Check))) {
            return std::nullopt;
        }
        const auto shares = [&](const auto& outer) {
            return !analysis::Footprint(ideal, outer.second, outer.first).owns(kept.array);
        };
        if (function[loop].order == Order::Independent || std::ranges::any_of(around, shares)) {
            if (anyUse([&](const Op& op) { return op.code != Opcode::Accumulate || op.reducers != write.reducers; })) {
                return std::nullopt;
            }
            kept.reducer = write.reducers[0];
        }
        // Without an axis of its own, an iteration may own the element just because the others skip this loop.
        const auto hasAxis = [&](const auto& outer) {
            return std::ranges::count(kept.indices, function.indexOf(function[outer.first])) > 0 ||
                   definedInside(function, outer.first).contains(kept.array);
        };
        kept.needsGuard = !isInBounds || !std::ranges::all_of(around, hasAxis);
        return kept;
    }

    const Function& function;
    analysis::Symbolic wrapping;
    analysis::Symbolic ideal;
    /// The independent loops that the survey is in, and what holds before each.
    std::vector<std::pair<OpId, Facts>> around;
};

Values runOnCell(Builder& builder, OpId loop, const Kept& kept) {
    Function& function = builder.function;
    const Element element = function.elementOf(kept.array);
    const ValueId cell = builder.allocate(element, {}, function.definitionOf(kept.array)->text);
    builder.store(cell, {},
                  kept.reducer ? builder.identity(*kept.reducer, Type::scalar(element))
                               : builder.load(kept.array, kept.indices));
    Mapping mapping;
    clone(builder, loop, mapping);
    walk(function, builder.last().body(), [&](OpId id) {
        if (Values& operands = function[id].operands; !operands.empty() && operands[0] == kept.array) {
            operands.erase(operands.begin() + 1, operands.begin() + 1 + std::ssize(kept.indices));
            operands[0] = cell;
        }
    });
    builder.write(kept.reducer, kept.array, kept.indices, builder.load(cell));
    return mapping(function[loop].results);
}

} // namespace

bool keepElements(Function& function) {
    const std::unordered_map<OpId, Kept> found = Finder(function).found;
    rewrite(function, Function::body, [&](Builder& builder, OpId id) -> std::optional<Values> {
        if (!found.contains(id)) {
            return std::nullopt;
        }
        const Values& operands = function[id].operands;
        Kept kept = found.at(id);
        // An index may be the result of a loop that has just been replaced.
        walk(function, id, [&](OpId op) {
            if (isAccess(function[op].code) && function[op].operands[0] == kept.array) {
                kept.indices = function.indicesOf(function[op]);
            }
        });
        const auto run = [&] { return runOnCell(builder, id, kept); };
        return kept.needsGuard ? builder.branch(builder.less(builder.index(0), operands[0]), run,
                                                [&] { return Values(operands.begin() + 1, operands.end()); })
                               : run();
    });
    return !found.empty();
}

} // namespace arrayc::passes
