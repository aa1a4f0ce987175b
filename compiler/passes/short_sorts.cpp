#include "ir/walk.h"
#include "passes/passes.h"

namespace arrayc::passes {

using namespace ir;

namespace {

/// The window of a 5 by 5 median filter. The code grows with the square of this.
constexpr int64_t longestExchangedRow = 25;

/// Only neighbours change places, so the order is stable. Without branches, each lane of a vector can sort a row.
void sortByExchanges(Builder& builder, Values& row) {
    const auto isNumber = [&](ValueId value) { return builder.equal(value, value); };
    for (size_t round = 0; round < row.size(); ++round) {
        for (size_t left = round % 2; left + 1 < row.size(); left += 2) {
            const ValueId first = row[left];
            const ValueId second = row[left + 1];
            const ValueId swaps = builder.both(builder.invert(builder.atMost(first, second)), isNumber(second));
            row[left] = builder.select(swaps, second, first);
            row[left + 1] = builder.select(swaps, first, second);
        }
    }
}

void sortRow(Builder& builder, ValueId array, Values indices, int64_t length) {
    indices.emplace_back();
    Values row;
    for (int64_t position = 0; position < length; ++position) {
        indices.back() = builder.index(position);
        row.push_back(builder.load(array, indices));
    }
    sortByExchanges(builder, row);
    for (int64_t position = 0; position < length; ++position) {
        indices.back() = builder.index(position);
        builder.store(array, indices, row[position]);
    }
}

} // namespace

void expandShortSorts(Function& function) {
    rewrite(function, Function::body, [&](Builder& builder, OpId id) -> std::optional<Values> {
        const Op& op = function[id];
        if (op.code != Opcode::Sort || function.elementOf(op.operands[0]) == Element::Bool) {
            return std::nullopt;
        }
        const ValueId array = op.operands[0];
        Values shape = function.shapeOf(array);
        const int64_t length = function.integerOf(shape.back()).value_or(INT64_MAX);
        if (length > longestExchangedRow) {
            return std::nullopt;
        }
        shape.pop_back();
        builder.forEach(shape, [&](const Values& row) { sortRow(builder, array, row, length); });
        return Values{};
    });
}

} // namespace arrayc::passes
