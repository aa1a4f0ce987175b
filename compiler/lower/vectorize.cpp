#include "analysis/cost.h"
#include "analysis/effects.h"
#include "ir/memory.h"
#include "lower/lanes.h"
#include "lower/lower.h"
#include "lower/reductions.h"
#include "lower/widener.h"

#include <bit>

namespace arrayc::lower {

using namespace ir;
using analysis::Variation;

namespace {

/// Where several loops take turns on a row, the hardware prefetcher rests during all but the first. Asking for the
/// lines this far ahead takes a quarter off softmax and layer norm; it slows a single loop by 5%.
constexpr int64_t prefetchDistance = 4096;

/// A result this large would push everything else out of a last-level cache, and reading its lines first would take a
/// third of the time.
constexpr int64_t leastStreamedBytes = int64_t{1} << 24;
/// In a shorter row, too many lines are partly written in the ordinary way.
constexpr int64_t leastStreamedRowBytes = 1024;
constexpr int64_t cacheLine = 64;

class LoopVectorizer {
public:
    /// `takesTurns` says whether other vector loops run between two runs of this one.
    LoopVectorizer(Builder& builder, OpId id, Target target, bool takesTurns)
        : function(builder.function), builder(builder), loop(function[id]), variation(function, id),
          takesTurns(takesTurns), lanes(chooseLanes(function, id, variation, target)) {}

    /// `streamable` are the arrays that are only written. Sets `streamed` if it streams any.
    Values run(const ValueSet& streamable, bool& streamed) {
        const std::vector<OpId> writes = streamableWrites(streamable);
        if (writes.empty()) {
            return runRange(builder.index(0), loop.operands[0], {}, {});
        }
        streamed = true;
        runStreaming(writes);
        return {};
    }

private:
    /// Lanes of a reduction follow the logical index, so only a loop without one may start where the address suits it.
    [[nodiscard]] std::vector<OpId> streamableWrites(const ValueSet& streamable) const {
        std::vector<OpId> writes;
        for (const OpId id : function[loop.body()].ops) {
            const Op& op = function[id];
            if (op.code == Opcode::Write && loop.results.empty() && streamable.contains(op.operands[0]) &&
                isContiguous(op) && lanes.wide * bytesOf(function.elementOf(op.operands[0])) % cacheLine == 0) {
                writes.push_back(id);
            }
        }
        return writes;
    }

    [[nodiscard]] bool isContiguous(const Op& access) const {
        return variation.strideOf(access.operands[1]) == 1 && isArithmetic(access.operands[1]);
    }

    [[nodiscard]] bool isInBody(ValueId value) const {
        return std::ranges::count(function[loop.body()].ops, function[value].definition) > 0;
    }

    /// Whether the value can be computed before the loop, for any one iteration.
    [[nodiscard]] bool isArithmetic(ValueId value) const {
        const Op* op = function.definitionOf(value);
        return !isInBody(value) || (isPure(op->code) && std::ranges::all_of(op->operands, [&](ValueId operand) {
                                        return isArithmetic(operand);
                                    }));
    }

    ValueId inFirstIteration(ValueId value) {
        Mapping mapping;
        mapping.set(function.indexOf(loop), builder.index(0));
        if (isInBody(value)) {
            for (const ValueId operand : function.definitionOf(value)->operands) {
                mapping.set(operand, inFirstIteration(operand));
            }
            clone(builder, function[value].definition, mapping);
        }
        return mapping(value);
    }

    // The iterations before the first whole cache line are a range of their own, which shares the code of the tail.
    void runStreaming(const std::vector<OpId>& writes) {
        const ValueId count = loop.operands[0];
        const auto bytesOfWrite = [&](OpId write) {
            return builder.index(bytesOf(function.elementOf(function[write].operands[0])));
        };
        const auto misalignment = [&](OpId write, ValueId iteration) {
            const Op& op = function[write];
            const ValueId offset =
                builder.multiply(builder.add(inFirstIteration(op.operands[1]), iteration), bytesOfWrite(write));
            const ValueId address =
                builder.add(builder.convert(addressOfArray(builder, op.operands[0]), Element::I64), offset);
            return builder.both(builder.apply(Opcode::Negate, {address}), builder.index(cacheLine - 1));
        };
        ValueId head =
            builder.exactly(Opcode::FloorDivide, misalignment(writes[0], builder.index(0)), bytesOfWrite(writes[0]));
        ValueId streams =
            builder.less(builder.floorDivide(builder.index(leastStreamedRowBytes), bytesOfWrite(writes[0])), count);
        for (const OpId write : writes) {
            streams = builder.both(streams, builder.less(builder.index(leastStreamedBytes),
                                                         bytesOfArray(builder, function[write].operands[0])));
            streams = builder.both(streams, builder.equal(misalignment(write, head), builder.index(0)));
        }
        head = builder.select(streams, head, builder.index(0));
        const ValueId ranges =
            builder.select(builder.equal(head, builder.index(0)), builder.index(1), builder.index(2));
        builder.loop(ranges, Order::Sequential, {}, [&](ValueId range, const Values&) {
            const ValueId isLast = builder.equal(builder.add(range, builder.index(1)), ranges);
            const ValueId begin = builder.select(isLast, head, builder.index(0));
            return runRange(begin, builder.select(isLast, builder.subtract(count, head), head), writes, streams);
        });
    }

    /// Whole steps, then the tail. The head of a streaming loop is shorter than a step.
    Values runRange(ValueId begin, ValueId count, const std::vector<OpId>& writes, ValueId streams) {
        Values totals;
        for (size_t slot = 0; slot < loop.results.size(); ++slot) {
            totals.push_back(builder.identity(loop.reducers[slot],
                                              Type::vector(function.elementOf(loop.results[slot]), lanes.wide)));
        }
        const ValueId steps = builder.exactly(Opcode::FloorDivide, count, builder.index(lanes.wide));
        totals = carry(steps, totals, [&](ValueId step, const Values& sofar) {
            Widener widener(builder, variation, lanes.wide);
            widener.stream(writes, streams);
            const ValueId first = builder.add(begin, builder.multiply(step, builder.index(lanes.wide)));
            if (takesTurns) {
                prefetch(first);
            }
            return stepReductions(builder, loop, sofar,
                                  widener.step(loop, first, widener.broadcast(builder.truth(true))));
        });
        const ValueId done = builder.multiply(steps, builder.index(lanes.wide));
        const ValueId rest = builder.subtract(count, done);
        totals = lanes.masksTail ? runMaskedTail(builder.add(begin, done), rest, fold(totals, lanes.narrow))
                                 : runScalarTail(builder.add(begin, done), rest, fold(totals, 1));
        return builder.combine(loop.reducers, Values(loop.operands.begin() + 1, loop.operands.end()), fold(totals, 1));
    }

    void prefetch(ValueId first) {
        ValueSet arrays;
        for (const OpId id : function[loop.body()].ops) {
            const Op& op = function[id];
            if (op.code != Opcode::Read || function.definedBy(op.operands[0], Opcode::View) == nullptr ||
                !isContiguous(op) || !arrays.insert(op.operands[0]).second) {
                continue;
            }
            const int64_t bytes = bytesOf(function.elementOf(op.operands[0]));
            const ValueId offset = builder.add(inFirstIteration(op.operands[1]), first);
            for (int64_t ahead = prefetchDistance; ahead < prefetchDistance + lanes.wide * bytes; ahead += cacheLine) {
                builder.append({.code = Opcode::Prefetch,
                                .operands = {op.operands[0], builder.add(offset, builder.index(ahead / bytes))}});
            }
        }
    }

    Values runMaskedTail(ValueId begin, ValueId count, const Values& totals) {
        return carry(builder.groups(count, builder.index(lanes.narrow)), totals,
                     [&](ValueId step, const Values& sofar) {
                         Widener widener(builder, variation, lanes.narrow);
                         const ValueId done = builder.multiply(step, builder.index(lanes.narrow));
                         const ValueId active = widener.firstLanes(builder.subtract(count, done));
                         Values next =
                             stepReductions(builder, loop, sofar, widener.step(loop, builder.add(begin, done), active));
                         for (size_t slot = 0; slot < next.size(); ++slot) {
                             next[slot] = builder.select(active, next[slot], sofar[slot]);
                         }
                         return next;
                     });
    }

    Values runScalarTail(ValueId begin, ValueId count, const Values& totals) {
        return carry(count, totals, [&](ValueId step, const Values& sofar) {
            Mapping mapping;
            mapping.set(function.indexOf(loop), builder.add(begin, step));
            return stepReductions(builder, loop, sofar, cloneBody(builder, loop.body(), mapping));
        });
    }

    Values carry(ValueId count, const Values& initial, llvm::function_ref<Values(ValueId, const Values&)> body) {
        std::vector<Accumulator> carried;
        for (const ValueId value : initial) {
            carried.push_back({.initial = value});
        }
        return builder.loop(count, Order::Sequential, carried, body);
    }

    /// Combines the halves of the accumulators until they have `wanted` lanes.
    Values fold(Values totals, int wanted) {
        while (!totals.empty() && function.typeOf(totals[0]).lanes > wanted) {
            const int half = function.typeOf(totals[0]).lanes / 2;
            const auto halves = [&](int first) {
                Values parts;
                for (const ValueId total : totals) {
                    parts.push_back(builder.produce({.code = Opcode::Lanes, .operands = {total}, .number = first},
                                                    Type::vector(function.elementOf(total), half)));
                }
                return parts;
            };
            const Values low = halves(0);
            totals = builder.combine(loop.reducers, low, halves(half));
        }
        return totals;
    }

    Function& function;
    Builder& builder;
    const Op& loop;
    Variation variation;
    bool takesTurns;
    Lanes lanes;
};

/// The results that nothing reads, and that one operation writes.
ValueSet writeOnlyResults(const Function& function) {
    std::unordered_map<ValueId, int> uses;
    walk(function, Function::body, [&](OpId id) {
        if (analysis::touchesArray(function, function[id])) {
            ++uses[function[id].operands[0]];
        }
    });
    ValueSet results;
    for (const auto& [array, count] : uses) {
        if (count == 1 && function.definitionOf(array)->role == Role::Output) {
            results.insert(array);
        }
    }
    return results;
}

} // namespace

void vectorize(Function& function, Target target) {
    const auto vectorizeRegion = [&](RegionId region, const ValueSet& streamable) {
        bool streamed = false;
        int loops = 0;
        walk(function, region, [&](OpId id) { loops += function[id].vectorized ? 1 : 0; });
        rewrite(function, region, [&](Builder& builder, OpId id) -> std::optional<Values> {
            if (!function[id].vectorized) {
                return std::nullopt;
            }
            return LoopVectorizer(builder, id, target, loops > 1 && region != Function::body).run(streamable, streamed);
        });
        return streamed;
    };
    // Whatever is large enough to stream runs in parallel, and each task ends with a fence.
    const ValueSet streamable = target.effort == Effort::Full ? writeOnlyResults(function) : ValueSet{};
    walk(function, Function::body, [&](OpId id) {
        const Op& op = function[id];
        if (op.code == Opcode::Parallel && vectorizeRegion(op.body(), streamable)) {
            Builder(function, op.body(), op.span).append({.code = Opcode::Fence});
        }
    });
    vectorizeRegion(Function::body, {});
}

} // namespace arrayc::lower
