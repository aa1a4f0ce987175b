#include "schedule/searches.h"

#include "analysis/variation.h"

namespace arrayc::schedule {

using namespace ir;

bool searchesInOrder(const Function& function, OpId loop) {
    const Op& op = function[loop];
    return op.code == Opcode::Loop && op.reducers.size() == 2 && op.reducers[1] == Reducer::Position &&
           analysis::Variation(function, loop).strideOf(function[op.body()].yields[1]) == 1;
}

bool searchesInOrderAfresh(Builder& builder, OpId loop) {
    const Op& op = builder.function[loop];
    const auto isIdentity = [&](size_t slot) {
        const ValueId initial = op.operands[slot + 1];
        return initial == builder.identity(op.reducers[slot], builder.function.typeOf(initial));
    };
    return searchesInOrder(builder.function, loop) && isIdentity(0) && isIdentity(1);
}

// NaN beats every number, and a tie goes to what came first.
Values combineInOrder(Builder& builder, Reducer reducer, ValueId isFirst, const Values& totals, const Values& terms) {
    const ValueId best = totals[0];
    const ValueId stays = reducer == Reducer::ArgMin ? builder.atMost(best, terms[0]) : builder.atMost(terms[0], best);
    const ValueId wins = builder.either(builder.both(builder.invert(stays), builder.equal(best, best)), isFirst);
    return {builder.select(wins, terms[0], best), builder.select(wins, terms[1], totals[1])};
}

} // namespace arrayc::schedule
