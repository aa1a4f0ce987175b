#include "lower/reductions.h"

#include "ir/walk.h"
#include "lower/lower.h"

namespace arrayc::lower {

using namespace ir;

Values stepReductions(Builder& builder, const Op& loop, const Values& totals, const Values& terms) {
    const Function& function = builder.function;
    Values next = builder.combine(loop.reducers, totals, terms);
    for (size_t slot = 0; slot < next.size(); ++slot) {
        const Op* product = function.definedBy(terms[slot], Opcode::MultiplyAdd);
        if (loop.reducers[slot] == Reducer::Add && product != nullptr &&
            product->operands[2] == builder.identity(Reducer::Add, function.typeOf(terms[slot]))) {
            next[slot] = builder.apply(Opcode::MultiplyAdd, {product->operands[0], product->operands[1], totals[slot]});
        }
    }
    return next;
}

void carryReductions(Function& function) {
    walk(function, Function::body, [&](OpId id) {
        Op& loop = function[id];
        if (!isLoop(loop.code) || loop.vectorized) {
            return;
        }
        Region& body = function[loop.body()];
        Builder builder(function, loop.body(), loop.span);
        const Values next =
            stepReductions(builder, loop, Values(body.parameters.begin() + 1, body.parameters.end()), body.yields);
        std::ranges::copy(next, body.yields.begin());
        std::ranges::fill(loop.reducers, Reducer::Carried);
        loop.order = Order::Sequential;
    });
}

} // namespace arrayc::lower
