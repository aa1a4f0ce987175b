// A time step often hands arrays on, as in `before, u = u, next`. Where the source of such a copy is about to be
// overwritten, the two arrays can exchange their memory instead. After a few steps each has its own again, so the loop
// takes that many at a time.

#include "analysis/effects.h"
#include "ir/loops.h"
#include "passes/boxes.h"
#include "passes/passes.h"
#include "passes/time_steps.h"

namespace arrayc::passes {

using namespace ir;

namespace {

/// Enough for a scheme that keeps two earlier steps.
constexpr int64_t longestPeriod = 3;

void exchange(Mapping& memory, const Copy& copy) {
    const ValueId source = memory(copy.source);
    memory.set(copy.source, memory(copy.target));
    memory.set(copy.target, source);
}

class Exchanger {
public:
    Exchanger(Function& function, OpId id)
        : function(function), loop(function[id]), ops(function[loop.body()].ops), inside(definedInside(function, id)) {
        for (size_t position = 0; position < ops.size(); ++position) {
            const std::optional<Copy> copy = matchCopy(function, ops[position]);
            if (copy && isWhole(*copy) && tryToGiveUpSource(*copy, position)) {
                exchanges.emplace(ops[position], *copy);
            }
        }
    }

    /// After how many steps each array has its own memory again. A temporary must have it after every step.
    [[nodiscard]] std::optional<int64_t> findPeriod() const {
        Mapping memory;
        const auto areAllBack = [&](bool onlyTemporaries) {
            const auto isBack = [&](ValueId array) {
                return memory(array) == array || (onlyTemporaries && !inside.contains(array));
            };
            return std::ranges::all_of(
                exchanges, [&](const auto& each) { return isBack(each.second.source) && isBack(each.second.target); });
        };
        for (int64_t steps = 1; steps <= longestPeriod && !exchanges.empty(); ++steps) {
            for (const OpId op : ops) {
                if (exchanges.contains(op)) {
                    exchange(memory, exchanges.at(op));
                }
            }
            if (!areAllBack(true)) {
                break;
            }
            if (areAllBack(false)) {
                return steps;
            }
        }
        return std::nullopt;
    }

    void run(Builder& builder, int64_t period) const {
        const ValueId count = builder.max(loop.operands[0], builder.index(0));
        const ValueId exchanging =
            builder.max(builder.subtract(count, builder.index(sharesBorder ? 1 : 0)), builder.index(0));
        const ValueId periods = builder.exactly(Opcode::FloorDivide, exchanging, builder.index(period));
        const auto stepsOf = [&](ValueId many) {
            return builder.exactly(Opcode::Multiply, many, builder.index(period));
        };
        const ValueId plain = builder.exactly(Opcode::Subtract, count, stepsOf(periods));
        cloneRange(builder, loop, builder.index(0), plain, {});
        builder.last().plan.purpose = "takes the first steps, before the arrays start to exchange their memory";
        Mapping mapping;
        for (const OpId allocation : kept) {
            clone(builder, allocation, mapping);
        }
        builder.loop(periods, Order::Sequential, {}, [&](ValueId round, const Values&) {
            const ValueId first = builder.exactly(Opcode::Add, plain, stepsOf(round));
            for (int64_t step = 0; step < period; ++step) {
                mapping.set(function.indexOf(loop), builder.exactly(Opcode::Add, first, builder.index(step)));
                runStep(builder, mapping);
            }
            return Values{};
        });
        builder.last().plan = loop.plan;
    }

private:
    [[nodiscard]] bool isWhole(const Copy& copy) const {
        const auto suits = [&](ValueId array) {
            return function.isMutable(array) && function.stridesOf(array).empty() &&
                   function.shapeOf(array) == copy.counts;
        };
        return suits(copy.source) && suits(copy.target) &&
               function.constantSizeOf(copy.counts).value_or(INT64_MAX) > largestCopiedArray;
    }

    /// Whether the rest of the step can do with the target's old elements in place of the source's. Notes if that
    /// takes a shared border.
    bool tryToGiveUpSource(const Copy& copy, size_t position) {
        const std::span<const OpId> later = std::span(ops).subspan(position + 1);
        const auto next = std::ranges::find_if(later, [&](OpId op) { return usesIn(function, op, copy.source) > 0; });
        if (next == later.end()) {
            if (isWorthKeeping(copy, position)) {
                kept.push_back(function[copy.source].definition);
                inside.erase(copy.source);
                return true;
            }
            // Any other temporary is better fused with its copy, or left to `alternateArrays`.
            return inside.contains(copy.source) &&
                   std::ranges::any_of(exchanges, [&](const auto& each) { return each.second.target == copy.source; });
        }
        const std::optional<Cover> cover =
            usesIn(function, *next, copy.source) == 1 ? findCover(function, *next, copy.source) : std::nullopt;
        if (!cover) {
            return false;
        }
        if (std::ranges::equal(cover->box, copy.counts, std::bind_front(coversAxis, std::cref(function)))) {
            return true;
        }
        const bool agrees = agreeOutside(copy, *cover);
        sharesBorder = sharesBorder || agrees;
        return agrees;
    }

    /// Whether the source is a temporary that can last for all steps, and no other pass would remove the copy: the step
    /// moves elements on their way, and changes the target again, as with conditions at a boundary.
    [[nodiscard]] bool isWorthKeeping(const Copy& copy, size_t position) const {
        const OpId allocation = function[copy.source].definition;
        const auto isInside = [&](ValueId value) { return inside.contains(value); };
        if (std::ranges::count(ops, allocation) == 0 || function[allocation].code != Opcode::Allocate ||
            isInside(copy.target) || std::ranges::any_of(copy.counts, isInside) || !exchanges.empty()) {
            return false;
        }
        const auto moves = [&](const Op& op) {
            const auto isComputed = [&](ValueId index) {
                return isInside(index) && function.definitionOf(index) != nullptr;
            };
            return isAccess(op.code) && (op.operands[0] == copy.source || op.operands[0] == copy.target) &&
                   std::ranges::any_of(function.indicesOf(op), isComputed);
        };
        const auto changesTarget = [&](OpId op) {
            return op != ops[position] && analysis::effectsOf(function, op).writes.contains(copy.target);
        };
        return std::ranges::any_of(std::span(ops).first(position),
                                   [&](OpId op) { return contains(function, op, moves); }) &&
               std::ranges::any_of(ops, changesTarget);
    }

    /// Whether, from the second step on, the two arrays are equal outside the box.
    [[nodiscard]] bool agreeOutside(const Copy& copy, const Cover& cover) const {
        const auto isWrittenOnce = [&](ValueId array) {
            return !inside.contains(array) && std::ranges::count_if(ops, [&](OpId op) {
                                                  return analysis::effectsOf(function, op).writes.contains(array);
                                              }) == 1;
        };
        const auto moves = [&](const Stretch& stretch) {
            return inside.contains(stretch.start) || inside.contains(stretch.count);
        };
        // The source would then get the memory of a third array, whose border is another.
        const auto handsTargetOn = [&](OpId op) {
            return matchCopy(function, op).value_or(Copy{}).source == copy.target;
        };
        return isWrittenOnce(copy.source) && isWrittenOnce(copy.target) && std::ranges::none_of(cover.box, moves) &&
               std::ranges::none_of(ops, handsTargetOn);
    }

    void runStep(Builder& builder, Mapping& mapping) const {
        for (const OpId op : ops) {
            if (exchanges.contains(op)) {
                exchange(mapping, exchanges.at(op));
            } else if (std::ranges::count(kept, op) == 0) {
                clone(builder, op, mapping);
            }
        }
    }

    Function& function;
    const Op& loop;
    const std::vector<OpId>& ops;
    ValueSet inside;
    /// The copies that are not made.
    std::map<OpId, Copy> exchanges;
    /// The allocations of temporaries that now last for all steps.
    std::vector<OpId> kept;
    /// Whether an exchange relies on a copy that an earlier step has made.
    bool sharesBorder = false;
};

} // namespace

bool exchangeArrays(Function& function) {
    bool changed = false;
    rewriteOutermost(function, Function::body, [&](Builder& builder, OpId id) -> std::optional<Values> {
        if (!isShortTimeLoop(function, id)) {
            return std::nullopt;
        }
        const Exchanger exchanger(function, id);
        const std::optional<int64_t> period = exchanger.findPeriod();
        if (!period) {
            return std::nullopt;
        }
        exchanger.run(builder, *period);
        changed = true;
        return Values{};
    });
    return changed;
}

} // namespace arrayc::passes
