#include "lower/streaming.h"

#include "ir/memory.h"
#include "ir/walk.h"

namespace arrayc::lower {

using namespace ir;

namespace {

/// A result this large would push everything else out of a last-level cache, and reading its lines first would take a
/// third of the time.
constexpr int64_t leastStreamedBytes = int64_t{1} << 24;
/// In a shorter row, too many lines are partly written in the ordinary way.
constexpr int64_t leastStreamedRowBytes = 1024;

bool isInBody(const Function& function, const Op& loop, ValueId value) {
    return std::ranges::count(function[loop.body()].ops, function[value].definition) > 0;
}

/// Whether the value can be computed before the loop, for any one iteration.
bool isArithmetic(const Function& function, const Op& loop, ValueId value) {
    const Op* op = function.definitionOf(value);
    return !isInBody(function, loop, value) ||
           (isPure(op->code) &&
            std::ranges::all_of(op->operands, [&](ValueId operand) { return isArithmetic(function, loop, operand); }));
}

} // namespace

bool isContiguous(const Function& function, const Op& loop, const analysis::Variation& variation, const Op& access) {
    return variation.strideOf(access.operands[1]) == 1 && isArithmetic(function, loop, access.operands[1]);
}

ValueId firstOffsetOf(Builder& builder, const Op& loop, const Op& access) {
    ValueSet inside;
    for (const OpId id : builder.function[loop.body()].ops) {
        inside.insert(builder.function[id].results.begin(), builder.function[id].results.end());
    }
    Mapping copies;
    copies.set(builder.function.indexOf(loop), builder.index(0));
    return recompute(builder, access.operands[1], inside, [](const Op&) { return true; }, copies);
}

std::vector<OpId> findStreamedWrites(const Function& function, const Op& loop, const analysis::Variation& variation,
                                     int lanes) {
    std::vector<OpId> writes;
    for (const OpId id : function[loop.body()].ops) {
        const Op& op = function[id];
        if (op.streaming != Streaming::Never && loop.results.empty() && isContiguous(function, loop, variation, op) &&
            int64_t{lanes} * bytesOf(function.elementOf(op.operands[0])) % cacheLine == 0) {
            writes.push_back(id);
        }
    }
    return writes;
}

void runAligned(Builder& builder, const Op& loop, const std::vector<OpId>& writes, RangeRunner runRange) {
    const Function& function = builder.function;
    const ValueId count = loop.operands[0];
    const auto bytesOfWrite = [&](OpId write) {
        return builder.index(bytesOf(function.elementOf(function[write].operands[0])));
    };
    const auto misalignment = [&](OpId write, ValueId iteration) {
        const Op& op = function[write];
        const ValueId offset =
            builder.multiply(builder.add(firstOffsetOf(builder, loop, op), iteration), bytesOfWrite(write));
        const ValueId address =
            builder.add(builder.convert(addressOfArray(builder, op.operands[0]), Element::I64), offset);
        return builder.both(builder.apply(Opcode::Negate, {address}), builder.index(cacheLine - 1));
    };
    ValueId pays = builder.truth(true);
    for (const OpId write : writes) {
        if (function[write].streaming == Streaming::IfLarge) {
            const ValueId isLong =
                builder.less(builder.floorDivide(builder.index(leastStreamedRowBytes), bytesOfWrite(write)), count);
            const ValueId isLarge =
                builder.less(builder.index(leastStreamedBytes), bytesOfArray(builder, function[write].operands[0]));
            pays = builder.both(pays, builder.both(isLong, isLarge));
        }
    }
    const auto align = [&] {
        const ValueId head =
            builder.exactly(Opcode::FloorDivide, misalignment(writes[0], builder.index(0)), bytesOfWrite(writes[0]));
        ValueId aligns = builder.less(head, count);
        for (const OpId write : writes) {
            aligns = builder.both(aligns, builder.equal(misalignment(write, head), builder.index(0)));
        }
        return Values{builder.select(aligns, head, builder.index(0)), aligns};
    };
    const Values found = builder.branch(pays, align, [&] { return Values{builder.index(0), builder.truth(false)}; });
    const ValueId head = found[0];
    const ValueId streams = found[1];
    const ValueId ranges = builder.select(builder.equal(head, builder.index(0)), builder.index(1), builder.index(2));
    builder.loop(ranges, Order::Sequential, {}, [&](ValueId range, const Values&) {
        const ValueId isLast = builder.equal(builder.add(range, builder.index(1)), ranges);
        const ValueId begin = builder.select(isLast, head, builder.index(0));
        runRange(begin, builder.select(isLast, builder.subtract(count, head), head), streams);
        return Values{};
    });
}

} // namespace arrayc::lower
