// A reduction along the leading axis reads each row once, from start to end, and adds it to totals in memory.

#include "analysis/variation.h"
#include "schedule/nest.h"
#include "schedule/patterns.h"
#include "schedule/proposer.h"

namespace arrayc::schedule {

using namespace ir;
using Kind = Directive::Kind;

namespace {

/// The rows whose totals are kept in their own type, before they join wider ones.
constexpr int64_t rowsPerBlock = 64;
/// The rows that share a load and a store of the totals. A producer reads as many first, which stay in L1.
constexpr int64_t rowsPerStep = 4;
/// Wider totals would not stay in the L1 cache.
constexpr int64_t widestTotals = 4096;

/// An earlier nest that goes through the same rows to make a vector that only this one uses, as in `x.T @ f(x @ w)`.
OpId findProducer(const Proposer& proposer, const ReductionNest& nest, RegionId region) {
    const Function& function = proposer.function;
    const std::vector<int> uses = countUses(function);
    const analysis::Variation variation(function, nest.reducing.back());
    const auto feeds = [&](OpId loop, OpId load) {
        const analysis::Effects effects = analysis::effectsOf(function, loop);
        const ValueId array = function[load].operands[0];
        return function[load].operands.size() == 2 && variation.strideOf(function[load].operands[1]) == 1 &&
               effects.writes == ValueSet{array} && uses[array.index] == 2 &&
               function.definedBy(array, Opcode::Allocate) != nullptr &&
               effects.reads.contains(function[nest.moving.front()].operands[0]);
    };
    for (const OpId id : function[region].ops) {
        if (function[id].order == Order::Independent && function[id].plan.labels.size() == 1 && proposer.isFree({id}) &&
            std::ranges::any_of(nest.staying, [&](OpId load) { return feeds(id, load); })) {
            return id;
        }
    }
    return {};
}

} // namespace

bool proposeForColumns(Proposer& proposer, OpId loop, RegionId region) {
    const Function& function = proposer.function;
    const std::vector<OpId> reductions = findColumnReductions(function, loop);
    const int64_t width = function.integerOf(proposer.countOf(loop)).value_or(proposer.sizeOf(loop) ? 0 : INT64_MAX);
    if (reductions.empty() || !proposer.isUntouched(loop) || !proposer.isLong(loop) || width > widestTotals) {
        return false;
    }
    const std::optional<ReductionNest> nest = matchReduction(function, loop);
    const OpId producer = nest ? findProducer(proposer, *nest, region) : OpId{};
    // Nothing can be computed inside a nest with versions, and saving a pass is worth more.
    if (!producer) {
        proposer.keepPlain({loop}, {loop}, false, widestTotals);
    }
    for (const OpId rows : reductions) {
        const std::string k = proposer.nameOf(rows);
        proposer.add(rows, Kind::Split, {k, k + "_block", k + "_step"}, rowsPerBlock);
        proposer.add(rows, Kind::Split, {k + "_step", k + "_step", k + "_row"}, rowsPerStep);
        proposer.add(rows, Kind::Reorder, {k + "_block", k + "_step", proposer.nameOf(loop), k + "_row"});
        proposer.add(rows, Kind::Unroll, {k + "_row"});
        if (producer) {
            proposer.add(producer, Kind::ComputeAt, {proposer.labelOf(rows).stage, k + "_step"});
        }
    }
    return true;
}

} // namespace arrayc::schedule
