#include "analysis/prover.h"
#include "schedule/nest.h"
#include "schedule/padding.h"
#include "schedule/schedule.h"

#include <climits>

namespace arrayc::schedule {

using namespace ir;

namespace {

/// Beyond this count, a loop gains nothing from knowing it.
constexpr int64_t largestTile = 256;
/// A wide tile has a narrow version too, so that 10 columns do not cost as much as 64.
constexpr int64_t bytesOfWideTile = 256;
constexpr int64_t bytesOfNarrowTile = 64;

/// The counts of a tile's loops, and what each is in a whole tile.
using Counts = std::map<ValueId, int64_t>;

/// The counts of unrolled loops that are never 0, as that of a split.
ValueSet findPositiveCounts(Function& function) {
    const auto isUnrolled = [](const Op& op) { return op.plan.unroll > 1; };
    if (std::ranges::none_of(function[Function::body].ops,
                             [&](OpId id) { return contains(function, id, isUnrolled); })) {
        return {};
    }
    const ValueId one = function.constant(Type::scalar(Element::I64), 1);
    ValueSet proven;
    ValueSet doubtful;
    analysis::Symbolic symbolic(function, analysis::Arithmetic::Wrapping);
    analysis::walkWithFacts(
        function, Function::body, analysis::Facts(symbolic), [&](OpId id, const analysis::Facts& facts) {
            if (const Op& op = function[id]; isUnrolled(op)) {
                (facts.provesAtMost(one, op.operands[0]) ? proven : doubtful).insert(op.operands[0]);
            }
        });
    std::erase_if(proven, [&](ValueId count) { return doubtful.contains(count); });
    return proven;
}

class Versioner {
public:
    explicit Versioner(Function& function) : function(function), positive(findPositiveCounts(function)) {}

    /// The versions part at the innermost loop that decides whether a tile is whole.
    void visit(RegionId region) {
        for (const OpId id : function[region].ops) {
            for (const RegionId nested : function[id].regions) {
                visit(nested);
            }
            if (function[id].code == Opcode::Loop && !function[id].plan.vectorized) {
                version(id);
            }
        }
    }

private:
    void findCounts(RegionId region, Counts& counts) const {
        for (const OpId id : partial.contains(region) ? std::vector<OpId>{} : function[region].ops) {
            const Op& op = function[id];
            const bool isMarked = op.plan.lanes > 0 || op.plan.unroll > 1;
            const int64_t bound = isMarked ? constantBoundOf(function, op.operands[0]).value_or(INT64_MAX) : INT64_MAX;
            const bool isWhole = op.plan.lanes > 0 || bound <= op.plan.unroll;
            if (isWhole && bound <= largestTile && !function.isConstant(op.operands[0])) {
                counts[op.operands[0]] = bound;
            }
            for (const RegionId nested : op.regions) {
                findCounts(nested, counts);
            }
        }
    }

    void version(OpId id) {
        const RegionId body = function[id].body();
        Counts counts;
        findCounts(body, counts);
        if (counts.empty()) {
            return;
        }
        ValueSet inside = definedInside(function, id);
        inside.erase(function.indexOf(function[id]));
        Builder builder(function, function.addRegion(), function[id].span);
        Mapping copies;
        const auto atStart = [&](ValueId count) {
            return recompute(builder, count, inside, [](const Op& op) { return isPure(op.code); }, copies);
        };
        std::erase_if(counts, [&](const auto& count) { return !atStart(count.first); });
        if (std::ranges::none_of(counts, [&](const auto& count) { return inside.contains(count.first); })) {
            return;
        }
        ValueId isWhole = builder.truth(true);
        for (const auto& [count, bound] : counts) {
            isWhole = builder.both(isWhole, builder.equal(atStart(count), builder.index(bound)));
        }
        function[body].yields = builder.branch(
            isWhole, [&] { return copyForWhole(builder, body, counts); },
            [&] { return copyForEdge(builder, body, counts, atStart); });
        function[body].ops = function[builder.region].ops;
    }

    Values copyForWhole(Builder& builder, RegionId body, const Counts& counts) {
        Mapping mapping;
        const Values yields = cloneBody(builder, body, mapping);
        Mapping constants;
        for (const auto& [count, bound] : counts) {
            constants.set(mapping(count), builder.index(bound));
        }
        substitute(function, builder.region, constants);
        return constants(yields);
    }

    Values copyForEdge(Builder& builder, RegionId body, const Counts& counts,
                       llvm::function_ref<ValueId(ValueId)> atStart) {
        partial.insert(builder.region);
        for (const auto& [count, bound] : counts) {
            const std::optional<Padding> padding = findPadding(function, body, count, bound);
            if (!padding || !padding->isInLanes) {
                continue;
            }
            int bytes = INT_MAX;
            for (const auto& [array, axis] : padding->axes) {
                bytes = std::min(bytes, bytesOf(function.elementOf(array)));
            }
            if (bound * bytes >= bytesOfWideTile) {
                const int64_t narrow = bytesOfNarrowTile / bytes;
                Counts narrower = counts;
                narrower[count] = narrow;
                return builder.branch(
                    builder.atMost(atStart(count), builder.index(narrow)),
                    [&] { return copyForPart(builder, body, narrower); },
                    [&] { return copyForPart(builder, body, counts); });
            }
        }
        return copyForPart(builder, body, counts);
    }

    Values copyForPart(Builder& builder, RegionId body, const Counts& counts) {
        Mapping mapping;
        Values yields = cloneBody(builder, body, mapping);
        ValueSet shortened;
        for (const auto& [count, bound] : counts) {
            shortened.insert(mapping(count));
        }
        walk(function, builder.region, [&](OpId id) {
            Op& op = function[id];
            if (isLoop(op.code) && shortened.contains(op.operands[0])) {
                op.plan.purpose +=
                    op.plan.purpose.empty() ? "is the version for a tile at the edge" : ", for a tile at the edge";
            }
        });
        for (const auto& [count, bound] : counts) {
            const std::optional<Padding> padding = findPadding(function, builder.region, mapping(count), bound);
            if (padding && (padding->isInLanes || positive.contains(count))) {
                pad(function, builder.region, *padding, bound);
            }
        }
        walk(function, builder.region, [&](OpId id) {
            if (isLoop(function[id].code) && shortened.contains(function[id].operands[0])) {
                function[id].plan.unroll = 1;
            }
        });
        return yields;
    }

    Function& function;
    ValueSet positive;
    std::unordered_set<RegionId> partial;
};

} // namespace

void versionTiles(Function& function) {
    Versioner(function).visit(Function::body);
}

} // namespace arrayc::schedule
