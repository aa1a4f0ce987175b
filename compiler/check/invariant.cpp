#include "check/invariant.h"

#include "analysis/effects.h"
#include "ir/speculation.h"

#include <ranges>

namespace arrayc::check {

using namespace ir;

namespace {

/// What made a `while` end may be a filter or a check that a trial leaves out.
constexpr int64_t longestTrialWhile = int64_t{1} << 24;

/// The operations of the levels, in the order in which they run, up to the one that gives the extent.
std::vector<OpId> opsUpTo(const Function& function, const std::vector<OpId>& levels, ValueId extent) {
    std::vector<OpId> ops;
    for (const OpId level : levels) {
        std::ranges::copy_if(function[function[level].body()].ops, std::back_inserter(ops),
                             [&](OpId id) { return std::ranges::count(levels, id) == 0; });
    }
    const auto last = std::ranges::find(ops, function[extent].definition);
    ops.erase(last == ops.end() ? ops.begin() : last + 1, ops.end());
    return ops;
}

/// What a value is computed from. Checks are no part of it.
class Dependencies {
public:
    Dependencies(const Function& function, std::span<const OpId> candidates, ValueId value)
        : function(function), values{value} {
        addFrom(candidates);
    }

    [[nodiscard]] bool has(OpId op) const { return ops.contains(op); }
    [[nodiscard]] bool has(ValueId value) const { return values.contains(value); }

private:
    /// Gives whether any of them is a dependency.
    bool addFrom(std::span<const OpId> candidates) {
        bool found = false;
        for (const OpId id : candidates | std::views::reverse) {
            size_t known = 0;
            do {
                known = values.size();
                consider(id);
            } while (isLoop(function[id].code) && values.size() > known);
            found = found || has(id);
        }
        return found;
    }

    void consider(OpId id) {
        const Op& op = function[id];
        const bool writes = analysis::changesArray(op) && op.code != Opcode::Detach && has(op.operands[0]);
        bool belongs = writes || std::ranges::any_of(op.results, [&](ValueId result) { return has(result); });
        addYields(op);
        for (const RegionId region : op.regions) {
            belongs = addFrom(function[region].ops) || belongs;
        }
        if (!belongs) {
            return;
        }
        ops.insert(id);
        values.insert(op.operands.begin(), isLoop(op.code) ? op.operands.begin() + 1 : op.operands.end());
        if (op.code == Opcode::While) {
            values.insert(function[op.body()].yields.back());
        } else if (isAccess(op.code)) {
            const Values shape = function.shapeOf(op.operands[0]);
            values.insert(shape.begin(), shape.end());
        }
    }

    void addYields(const Op& op) {
        for (size_t slot = 0; slot < op.results.size() && !op.regions.empty(); ++slot) {
            const ValueId result = op.results[slot];
            const ValueId carried = isLoop(op.code) ? function[op.body()].parameters[slot + 1] : result;
            if (!has(result) && !has(carried)) {
                continue;
            }
            for (const RegionId region : op.regions) {
                values.insert(function[region].yields[slot]);
            }
            if (isLoop(op.code)) {
                values.insert({result, carried, op.operands[slot + 1]});
                if (isOfPair(op.reducers[slot])) {
                    values.insert(op.results[op.reducers[slot] == Reducer::Position ? slot - 1 : slot + 1]);
                }
            }
        }
    }

    const Function& function;
    ValueSet values;
    std::unordered_set<OpId> ops;
};

/// Copies the dependencies so that they pass every check and come to an end, since no element is there to do otherwise.
/// A check on their values only clears a flag, after which arrays are empty and loops do not run. The other checks are
/// left out, so each access has a guard of its own.
class Trial {
public:
    Trial(Builder& builder, const Dependencies& needed, ValueSet inside)
        : builder(builder), function(builder.function), needed(needed), inside(std::move(inside)),
          flag(builder.allocate(Element::Bool, {})) {
        builder.store(flag, {}, builder.truth(true));
    }

    ValueId run(std::span<const OpId> ops, ValueId extent) {
        copyAll(ops);
        return builder.select(passed(), copies(extent), builder.index(-1));
    }

private:
    ValueId passed() { return builder.load(flag); }
    void require(ValueId holds) { builder.store(flag, {}, builder.both(passed(), holds)); }
    ValueId countUnlessFailed(ValueId count) { return builder.select(passed(), copies(count), builder.index(0)); }
    ValueId zeroLike(ValueId value) { return function.constant(function.typeOf(value), 0); }
    ValueId copyOrZero(ValueId value) { return isKnown(value) ? copies(value) : zeroLike(value); }

    [[nodiscard]] bool isKnown(ValueId value) const {
        return function.isConstant(value) || copies.contains(value) || (needed.has(value) && !inside.contains(value));
    }

    [[nodiscard]] bool isEndless(const Op& op) const {
        return op.code == Opcode::While && function.integerOf(op.operands[0]) == INT64_MAX;
    }

    [[nodiscard]] bool mayFail(OpId id) const {
        return contains(function, id, [&](const Op& op) { return op.code == Opcode::Check || isEndless(op); });
    }

    void copyAll(std::span<const OpId> ops) {
        for (const OpId id : ops) {
            const Op& op = function[id];
            const bool isReady = std::ranges::all_of(op.operands, [&](ValueId operand) { return isKnown(operand); });
            if (isPure(op.code) && isReady) {
                copies.set(op.result(), speculate(builder, op, copies(op.operands)));
            } else if (op.code == Opcode::Check && isReady) {
                require(builder.either(builder.invert(copies(op.operands[0])), copies(op.operands[1])));
            } else if (needed.has(id)) {
                copy(id);
            }
        }
    }

    void copy(OpId id) {
        const Op& op = function[id];
        if (op.code == Opcode::Build && mayFail(id)) {
            copyAsLoops(op);
        } else if (isAccess(op.code) && function.typeOf(op.operands[0]).rank > 0) {
            copyIf(isInBounds(op), id);
        } else if (op.code == Opcode::Extern || sorts(op.code)) {
            copyIf(passed(), id);
        } else {
            copyWithRegions(id);
        }
    }

    ValueId isInBounds(const Op& access) {
        const Values shape = function.shapeOf(copies(access.operands[0]));
        const Values indices = copies(function.indicesOf(access));
        ValueId within = builder.truth(true);
        for (size_t axis = 0; axis < shape.size(); ++axis) {
            within = builder.both(within, builder.apply(Opcode::InRange, {indices[axis], shape[axis]}));
        }
        return within;
    }

    void copyIf(ValueId condition, OpId id) {
        const Values& results = function[id].results;
        Values zeros;
        std::ranges::transform(results, std::back_inserter(zeros), [&](ValueId result) { return zeroLike(result); });
        const auto copied = [&] {
            clone(builder, id, copies);
            return copies(results);
        };
        copies.set(results, builder.branch(condition, copied, [&] { return zeros; }));
    }

    /// A `Build` cannot write the flag.
    void copyAsLoops(const Op& build) {
        Values shape;
        for (const ValueId extent : build.operands) {
            shape.push_back(countUnlessFailed(extent));
        }
        const ValueId array = builder.allocate(function.elementOf(build.result()), shape);
        copies.set(build.result(), array);
        const Region& body = function[build.body()];
        builder.within(builder.region, [&] {
            for (size_t axis = 0; axis < shape.size(); ++axis) {
                const Op& loop = function[builder.openLoop(Opcode::Loop, shape[axis], Order::Sequential)];
                copies.set(body.parameters[axis], function.indexOf(loop));
                builder.region = loop.body();
            }
            copyAll(body.ops);
            builder.store(array, copies(body.parameters), copies(body.yields.front()));
        });
    }

    void copyWithRegions(OpId id) {
        const Op& op = function[id];
        Op copy = op;
        copy.results = {};
        const size_t counts = isLoop(op.code) ? 1 : definesArray(op.code) ? function.typeOf(op.result()).rank : 0;
        for (size_t position = 0; position < op.operands.size(); ++position) {
            ValueId& operand = copy.operands[position];
            operand = position < counts && op.code != Opcode::Table ? countUnlessFailed(operand) : copyOrZero(operand);
        }
        if (mayFail(id)) {
            copy.order = Order::Sequential;
        }
        for (RegionId& region : copy.regions) {
            region = copyRegion(op, function[region]);
        }
        const OpId added = builder.append(std::move(copy));
        for (const ValueId result : op.results) {
            const ValueId copied = function.addResult(added, function.typeOf(result));
            if (needed.has(result)) {
                copies.set(result, copied);
            }
        }
    }

    RegionId copyRegion(const Op& holder, const Region& region) {
        const RegionId copy = function.addRegion();
        for (const ValueId parameter : region.parameters) {
            const ValueId copied = function.addParameter(copy, function.typeOf(parameter));
            if (needed.has(parameter)) {
                copies.set(parameter, copied);
            }
        }
        builder.within(copy, [&] {
            if (isEndless(holder)) {
                require(builder.less(function[copy].parameters.front(), builder.index(longestTrialWhile)));
            }
            copyAll(region.ops);
            Values& yields = function[copy].yields;
            std::ranges::transform(region.yields, std::back_inserter(yields),
                                   [&](ValueId yield) { return copyOrZero(yield); });
            if (holder.code == Opcode::While) {
                yields.back() = builder.both(yields.back(), passed());
            }
        });
        return copy;
    }

    Builder& builder;
    Function& function;
    const Dependencies& needed;
    ValueSet inside;
    /// A cell: whether all checks have passed.
    ValueId flag;
    Mapping copies;
};

} // namespace

ValueId invariantExtent(Builder& builder, const std::vector<OpId>& levels, ValueId extent) {
    const Function& function = builder.function;
    const std::vector<OpId> ops = opsUpTo(function, levels, extent);
    const Dependencies needed(function, ops, extent);
    const auto isUsed = [&](OpId level) {
        return function[level].code == Opcode::Loop && needed.has(function.indexOf(function[level]));
    };
    if (std::ranges::any_of(levels, isUsed)) {
        return builder.index(-1);
    }
    return Trial(builder, needed, definedInside(function, levels.front())).run(ops, extent);
}

} // namespace arrayc::check
