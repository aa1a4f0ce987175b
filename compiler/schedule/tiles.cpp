#include "schedule/nest.h"
#include "schedule/schedule.h"

namespace arrayc::schedule {

using namespace ir;

namespace {

/// Beyond this count, a loop gains nothing from knowing it.
constexpr int64_t largestTile = 256;

class Versioner {
public:
    explicit Versioner(Function& function) : function(function) {}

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
    void findCounts(RegionId region, std::map<ValueId, int64_t>& counts) const {
        for (const OpId id : partial.contains(region) ? std::vector<OpId>{} : function[region].ops) {
            const Op& op = function[id];
            const bool isMarked = op.plan.lanes > 0 || op.plan.unroll > 1;
            const int64_t bound = isMarked ? constantBoundOf(function, op.operands[0]).value_or(INT64_MAX) : INT64_MAX;
            if (bound <= largestTile && !function.isConstant(op.operands[0])) {
                counts[op.operands[0]] = bound;
            }
            for (const RegionId nested : op.regions) {
                findCounts(nested, counts);
            }
        }
    }

    void version(OpId id) {
        const RegionId body = function[id].body();
        std::map<ValueId, int64_t> counts;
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
            [&] { return copyForPart(builder, body, counts); });
        function[body].ops = function[builder.region].ops;
    }

    Values copyForWhole(Builder& builder, RegionId body, const std::map<ValueId, int64_t>& counts) {
        Mapping mapping;
        const Values yields = cloneBody(builder, body, mapping);
        Mapping constants;
        for (const auto& [count, bound] : counts) {
            constants.set(mapping(count), builder.index(bound));
        }
        substitute(function, builder.region, constants);
        return constants(yields);
    }

    Values copyForPart(Builder& builder, RegionId body, const std::map<ValueId, int64_t>& counts) {
        Mapping mapping;
        Values yields = cloneBody(builder, body, mapping);
        walk(function, builder.region, [&](OpId id) {
            Op& op = function[id];
            if (isLoop(op.code) && std::ranges::any_of(counts, [&](const auto& count) {
                    return mapping(count.first) == op.operands[0];
                })) {
                op.plan.unroll = 1;
                op.plan.purpose +=
                    op.plan.purpose.empty() ? "is the version for a tile at the edge" : ", for a tile at the edge";
            }
        });
        partial.insert(builder.region);
        return yields;
    }

    Function& function;
    std::unordered_set<RegionId> partial;
};

} // namespace

void versionTiles(Function& function) {
    Versioner(function).visit(Function::body);
}

} // namespace arrayc::schedule
