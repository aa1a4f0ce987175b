

#include "ir/walk.h"
#include "lower/lower.h"
#include "schedule/searches.h"

namespace arrayc::lower {

using namespace ir;

void carryReductions(Function& function) {
    walk(function, Function::body, [&](OpId id) {
        Op& loop = function[id];
        if (!isLoop(loop.code) || loop.plan.vectorized) {
            return;
        }
        Region& body = function[loop.body()];
        Builder builder(function, loop.body(), loop.span);
        const Values totals(body.parameters.begin() + 1, body.parameters.end());
        const Values next =
            schedule::searchesInOrderAfresh(builder, id)
                ? schedule::combineInOrder(builder, loop.reducers[0],
                                           builder.equal(body.parameters[0], builder.index(0)), totals, body.yields)
                : builder.combine(loop.reducers, totals, body.yields);
        std::ranges::copy(next, body.yields.begin());
        std::ranges::fill(loop.reducers, Reducer::Carried);
        loop.order = Order::Sequential;
    });
}

} // namespace arrayc::lower
