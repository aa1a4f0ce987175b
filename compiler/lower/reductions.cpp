

#include "ir/walk.h"
#include "lower/lower.h"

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
        const Values next =
            builder.combine(loop.reducers, Values(body.parameters.begin() + 1, body.parameters.end()), body.yields);
        std::ranges::copy(next, body.yields.begin());
        std::ranges::fill(loop.reducers, Reducer::Carried);
        loop.order = Order::Sequential;
    });
}

} // namespace arrayc::lower
