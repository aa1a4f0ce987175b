#include "schedule/totals.h"

#include "analysis/prover.h"
#include "schedule/nest.h"
#include "schedule/stages.h"

#include <ranges>

namespace arrayc::schedule {

using namespace ir;

namespace {

/// How many terms an element gets at most, if the update moves into this loop.
double termsOf(const Function& function, const Op& update, OpId loop) {
    const std::vector<OpId> outside = placeOf(function, function[update.operands[0]].definition).around;
    const Values indices = function.indicesOf(update);
    std::vector<OpId> around = placeOf(function, loop).around;
    around.push_back(loop);
    double terms = 1;
    for (const OpId id : around | std::views::drop(outside.size())) {
        if (const Op& op = function[id]; isLoop(op.code) && std::ranges::count(indices, function.indexOf(op)) == 0) {
            terms *= static_cast<double>(constantBoundOf(function, op.operands[0]).value_or(INT64_MAX));
        }
    }
    return terms;
}

/// Whether the outer loop ends with the inner one, and with an update that is the only use of its total.
bool endsInUpdate(const Function& function, LoopPair loops) {
    const std::vector<OpId>& ops = function[function[loops.outer].body()].ops;
    const Op& inner = function[loops.inner];
    const Op& update = function[ops.back()];
    return ops.size() >= 2 && ops[ops.size() - 2] == loops.inner && update.code == Opcode::Accumulate &&
           inner.order == Order::Independent && inner.reducers == update.reducers &&
           update.operands.back() == inner.result() && countUses(function)[inner.result().index] == 1;
}

/// Whether the updated array is one that a rewrite made, and can take the terms one by one without losing accuracy.
bool mayUpdateDirectly(Function& function, LoopPair loops) {
    const Op& inner = function[loops.inner];
    const Op& update = function[function[function[loops.outer].body()].ops.back()];
    const Op& totals = *function.definitionOf(update.operands[0]);
    const ValueId identity =
        Builder(function, Function::body).identity(inner.reducers[0], function.typeOf(inner.result()));
    return totals.code == Opcode::Allocate && !totals.plan.purpose.empty() && inner.operands[1] == identity &&
           termsOf(function, update, loops.inner) <= longestPlainSum;
}

} // namespace

bool isShortSum(Function& function, OpId loop) {
    const ValueId count = function[loop].operands[0];
    bool isShort = constantBoundOf(function, count).value_or(INT64_MAX) <= longestPlainSum;
    if (!isShort && !function[loop].results.empty() && isVersion(function[loop].plan.stage())) {
        const ValueId limit = function.constant(Type::scalar(Element::I64), longestPlainSum);
        analysis::Symbolic symbolic(function, analysis::Arithmetic::Wrapping);
        walkWithFacts(function, Function::body, analysis::Facts(symbolic), [&](OpId id, const analysis::Facts& facts) {
            isShort = isShort || (id == loop && facts.provesAtMost(count, limit));
        });
    }
    return isShort;
}

void shareTotals(Function& function, LoopPair loops) {
    if (!endsInUpdate(function, loops) || !mayUpdateDirectly(function, loops)) {
        return;
    }
    std::vector<OpId>& ops = function[function[loops.outer].body()].ops;
    Op& inner = function[loops.inner];
    Op& update = function[ops.back()];
    Region& body = function[inner.body()];
    update.operands.back() = body.yields.front();
    body.ops.push_back(ops.back());
    ops.pop_back();
    body.yields.clear();
    body.parameters.pop_back();
    inner.operands.pop_back();
    inner.results.clear();
    inner.reducers.clear();
}

} // namespace arrayc::schedule
