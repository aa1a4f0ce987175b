#include "ir/loops.h"
#include "lower/lower.h"
#include "schedule/searches.h"

namespace arrayc::lower {

using namespace ir;

namespace {

/// Within a block of this many, the best place of a search fits in 32 bits, and so in the lanes of its values.
constexpr int64_t searchBlock = int64_t{1} << 30;

/// Gives the best value so far, and its position.
Values searchBlockOf(Builder& builder, const Op& loop, ValueId start, const Values& totals) {
    Function& function = builder.function;
    const ValueId none = builder.number(Type::scalar(Element::I32), -1);
    const ValueId count = builder.min(builder.subtract(loop.operands[0], start), builder.index(searchBlock));
    // The best value, its place in the block, and the position of the start of the block.
    const std::array carried = {Accumulator{.initial = totals[0]}, Accumulator{.initial = none},
                                Accumulator{.initial = totals[1]}};
    const Values found = builder.loop(count, Order::Sequential, carried, [&](ValueId step, const Values& sofar) {
        const ValueId index = builder.exactly(Opcode::Add, start, step);
        const Values terms = cloneIteration(builder, loop, index, totals);
        Values next = schedule::combineInOrder(builder, loop.reducers[0], builder.equal(index, builder.index(0)), sofar,
                                               {terms[0], builder.convert(step, Element::I32)});
        next.push_back(builder.subtract(terms[1], step));
        return next;
    });
    builder.last().plan = loop.plan;
    const ValueId position = builder.add(found[2], builder.convert(found[1], function.elementOf(found[2])));
    return {found[0], builder.select(builder.equal(found[1], none), totals[1], position)};
}

void narrowSearches(Function& function, RegionId lanes) {
    rewrite(function, lanes, [&](Builder& builder, OpId id) -> std::optional<Values> {
        const Op& loop = function[id];
        if (!isLoop(loop.code) || !schedule::searchesInOrderAfresh(builder, id) ||
            bytesOf(function.elementOf(loop.results[0])) > 4) {
            return std::nullopt;
        }
        const std::array carried = {Accumulator{.initial = loop.operands[1]}, Accumulator{.initial = loop.operands[2]}};
        const ValueId blocks =
            builder.groups(builder.max(loop.operands[0], builder.index(0)), builder.index(searchBlock));
        return builder.loop(blocks, Order::Sequential, carried, [&](ValueId block, const Values& totals) {
            return searchBlockOf(builder, loop, builder.exactly(Opcode::Multiply, block, builder.index(searchBlock)),
                                 totals);
        });
    });
}

} // namespace

void carryReductions(Function& function) {
    walk(function, Function::body, [&](OpId id) {
        Op& loop = function[id];
        if (loop.plan.vectorized) {
            narrowSearches(function, loop.body());
        }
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
