// Three rows of ten million elements would keep three teams busy, and the rest of the GPU idle. So where a nest has few
// iterations, its body is cut into pieces at its long loops. Each piece becomes a nest of its own, which takes that
// loop in as a level, and arrays carry the values from one piece to the next.

#include "gpu/gpu.h"
#include "gpu/mapping.h"
#include "gpu/shared_loops.h"
#include "ir/loops.h"

namespace arrayc::gpu {

using namespace ir;

namespace {

/// An eighth of the threads that an H100 holds at a time.
constexpr int64_t fewestBusyThreads = 1 << 15;
/// How many threads the parts of a reduction aim for.
constexpr int64_t wantedThreads = 1 << 18;
/// With fewer iterations for each thread, more launches would cost more than they save.
constexpr int64_t leastWorkOfThread = 256;
/// A part of a reduction has at least this many terms for each thread.
constexpr int64_t leastTermsOfThread = 16;
/// For one array of all the iterations together.
constexpr int64_t mostExpandedBytes = int64_t{1} << 30;
/// Each takes up to three more kernels, which a driver must compile.
constexpr size_t mostLongLoops = 8;

/// Each later piece runs it again.
bool isRepeated(const Op& op) {
    return isPure(op.code) || op.code == Opcode::Check;
}

class Spreader {
public:
    Spreader(Builder& builder, const Nest& nest, const analysis::Scatters& scatters)
        : function(builder.function), builder(builder), nest(nest), scatters(scatters), counts(nest.counts()) {
        std::ranges::copy_if(nest.ops, std::back_inserter(longLoops), [&](OpId id) { return isLong(function[id]); });
    }

    [[nodiscard]] bool applies() const {
        const auto hasOwnShape = [&](OpId id) {
            return function[id].code == Opcode::Allocate &&
                   !std::ranges::all_of(function[id].operands, [&](ValueId extent) { return isInvariant(extent); });
        };
        return !longLoops.empty() && longLoops.size() <= mostLongLoops && nest.outermost().results.empty() &&
               !scatters.contains(nest.levels.front()) && std::ranges::none_of(nest.ops, hasOwnShape) &&
               !contains(function, nest.levels.front(), [](const Op& op) { return op.status == Status::Assert; });
    }

    ValueId pays() {
        total = builder.product(counts);
        const ValueId bits = chooseTeamBits(builder, nest, findSharedLoops(nest, scatters), scatters);
        const ValueId teams = builder.apply(Opcode::ShiftRight, {builder.index(fewestBusyThreads), bits});
        ValueId longest = builder.index(0);
        for (const OpId loop : longLoops) {
            longest = builder.max(longest, outside(function[loop].operands[0]));
        }
        const ValueId isLong =
            builder.atMost(builder.index(leastWorkOfThread), builder.apply(Opcode::ShiftRight, {longest, bits}));
        ValueId holds =
            builder.both(builder.both(builder.less(builder.index(0), total), builder.less(total, teams)), isLong);
        for (const OpId id : nest.ops) {
            if (const Op& op = function[id]; op.code == Opcode::Allocate) {
                const Values factors =
                    withAxis(expandedShapeOf(op), builder.index(bytesOf(function.elementOf(op.result()))), true);
                holds = builder.both(holds, builder.atMost(builder.product(factors), builder.index(mostExpandedBytes)));
            }
        }
        return holds;
    }

    void run() {
        std::vector<OpId> between;
        for (const OpId id : nest.ops) {
            const Op& op = function[id];
            if (op.code == Opcode::Allocate) {
                expanded[op.result()] = builder.allocate(function.elementOf(op.result()), expandedShapeOf(op), op.text);
            } else if (std::ranges::count(longLoops, id) == 0) {
                between.push_back(id);
            } else {
                runPiece(std::exchange(between, {}));
                op.results.empty() ? runPiece({id}) : runReduction(id);
            }
        }
        runPiece(between);
    }

private:
    [[nodiscard]] bool isInvariant(ValueId value) const { return nest.isMadeOf(value, {}); }

    [[nodiscard]] bool isLong(const Op& op) const {
        return op.code == Opcode::Loop && op.order == Order::Independent && !op.plan.serial &&
               isInvariant(op.operands[0]) &&
               function.integerOf(op.operands[0]).value_or(INT64_MAX) >= leastWorkOfThread;
    }

    ValueId outside(ValueId value) {
        Mapping none;
        return nest.compute(builder, value, none);
    }

    Values expandedShapeOf(const Op& array) {
        Values shape = {total};
        for (const ValueId extent : array.operands) {
            shape.push_back(builder.max(outside(extent), builder.index(0)));
        }
        return shape;
    }

    /// Appends a nest in which the earlier values are at hand. `parts` adds a level, either innermost or outermost.
    void forEachIteration(ValueId parts, bool partsAreLast,
                          llvm::function_ref<void(Mapping&, ValueId position, ValueId part)> body) {
        builder.forEach(parts ? withAxis(counts, parts, partsAreLast) : counts, [&](Values indices) {
            ValueId part;
            if (parts) {
                part = partsAreLast ? indices.back() : indices.front();
                indices.erase(partsAreLast ? indices.end() - 1 : indices.begin());
            }
            const ValueId position = builder.position(counts, indices, true);
            Mapping mapping = nest.at(indices);
            for (const OpId id : done) {
                recall(id, position, mapping);
            }
            body(mapping, position, part);
            for (const auto& [array, wider] : expanded) {
                addAxis(function, builder.region, array, wider, position, false);
            }
        });
        walk(function, function[builder.region].ops.back(), [&](OpId id) {
            Plan& plan = function[id].plan;
            plan.labels = isLoop(function[id].code) && plan.labels.empty() ? nest.outermost().plan.labels : plan.labels;
            plan.onBlocks = plan.onThreads = false;
        });
        builder.last().plan.purpose = "is a piece of the version for few iterations with long loops inside";
    }

    void recall(OpId id, ValueId position, Mapping& mapping) {
        if (isRepeated(function[id])) {
            clone(builder, id, mapping);
            return;
        }
        for (const ValueId result : function[id].results) {
            mapping.set(result, builder.load(carriers.at(result), {position}));
        }
    }

    void addCarriers(const Op& op) {
        for (const ValueId result : isPure(op.code) ? Values{} : op.results) {
            carriers[result] = builder.allocate(function.elementOf(result), {total});
        }
    }

    void runPiece(const std::vector<OpId>& ops) {
        if (!std::ranges::all_of(ops, [&](OpId id) { return isRepeated(function[id]); })) {
            std::ranges::for_each(ops, [&](OpId id) { addCarriers(function[id]); });
            forEachIteration({}, false, [&](Mapping& mapping, ValueId position, ValueId) {
                for (const OpId id : ops) {
                    clone(builder, id, mapping);
                    for (const ValueId result : isPure(function[id].code) ? Values{} : function[id].results) {
                        builder.store(carriers.at(result), {position}, mapping(result));
                    }
                }
            });
        }
        done.insert(done.end(), ops.begin(), ops.end());
    }

    // A team takes a stretch of a row. Threads that go down columns take every so many rows, so that neighbours stay
    // together even if there are only a few columns.
    void runReduction(OpId id) {
        const Op& loop = function[id];
        const bool inStretches = goesAlongRows(nest, id);
        const int64_t team = inStretches ? threadsInBlock : 1;
        const ValueId count = outside(loop.operands[0]);
        const ValueId parts = builder.max(builder.min(builder.groups(count, builder.index(leastTermsOfThread * team)),
                                                      builder.groups(builder.index(wantedThreads / team), total)),
                                          builder.index(1));
        const ValueId length = builder.groups(count, parts);
        Values partials;
        for (const ValueId result : loop.results) {
            partials.push_back(builder.allocate(function.elementOf(result), {total, parts}));
        }
        forEachIteration(parts, inStretches, [&](Mapping& mapping, ValueId position, ValueId part) {
            const ValueId first = inStretches ? builder.multiply(part, length) : part;
            const ValueId step = inStretches ? builder.index(1) : parts;
            const ValueId own = builder.min(builder.apply(Opcode::RangeCount, {first, count, step}), length);
            const Values start = identitiesOf(builder, loop);
            const Values totals =
                builder.loop(own, loop.order, accumulatorsOf(loop, start), [&](ValueId turn, const Values&) {
                    return cloneIteration(builder, loop, builder.add(first, builder.multiply(turn, step)), start,
                                          mapping);
                });
            for (size_t slot = 0; slot < totals.size(); ++slot) {
                builder.store(partials[slot], {position, part}, totals[slot]);
            }
        });
        combineParts(loop, partials);
        done.push_back(id);
    }

    void combineParts(const Op& loop, const Values& partials) {
        addCarriers(loop);
        forEachIteration({}, false, [&](Mapping& mapping, ValueId position, ValueId) {
            const Values initial = mapping(initialValuesOf(loop));
            const Values totals = reduceParts(builder, loop, initial, partials, {position});
            for (size_t slot = 0; slot < totals.size(); ++slot) {
                builder.store(carriers.at(loop.results[slot]), {position}, totals[slot]);
            }
        });
    }

    Function& function;
    Builder& builder;
    const Nest& nest;
    const analysis::Scatters& scatters;
    Values counts;
    ValueId total;
    std::vector<OpId> longLoops;
    /// The operations of the earlier pieces.
    std::vector<OpId> done;
    /// For each value and each array of an iteration, an array that holds it for all of them.
    std::map<ValueId, ValueId> carriers;
    std::map<ValueId, ValueId> expanded;
};

} // namespace

void spreadInnerLoops(Function& function) {
    const analysis::Scatters scatters = analysis::findScatters(function);
    rewriteOutermost(function, Function::body, [&](Builder& builder, OpId id) -> std::optional<Values> {
        if (!function[id].plan.onBlocks) {
            return std::nullopt;
        }
        const Nest nest(function, id, scatters);
        Spreader spreader(builder, nest, scatters);
        const auto keep = [&] { keepWhole(builder, id); };
        const ValueId pays = spreader.applies() ? spreader.pays() : builder.truth(false);
        if (pays == builder.truth(false)) {
            keep();
        } else {
            const Op& choice = function[builder.openBranch(pays)];
            builder.within(choice.regions[0], [&] { spreader.run(); });
            builder.within(choice.regions[1], keep);
        }
        return function[id].results;
    });
    mapNests(function);
}

} // namespace arrayc::gpu
