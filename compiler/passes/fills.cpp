// A variable starts as `zeros`, and a nest then writes all of it, or all but a border. Only the rest needs the zeros.

#include "analysis/effects.h"
#include "analysis/prover.h"
#include "passes/boxes.h"
#include "passes/passes.h"

namespace arrayc::passes {

using namespace ir;
using analysis::Facts;

namespace {

/// Up to this many elements, a fill costs less than the loops for a border.
constexpr int64_t largestPlainFill = 4096;

class Trimmer {
public:
    Trimmer(Function& function, Cover fill, Cover cover)
        : function(function), fill(std::move(fill)), cover(std::move(cover)) {}

    [[nodiscard]] bool isCovered(const Facts& facts) const {
        return std::ranges::equal(fill.box, cover.box, [&](const Stretch& filled, const Stretch& covered) {
            return filled.start == covered.start && facts.provesAtMost(filled.count, covered.count);
        });
    }

    [[nodiscard]] bool leavesBorder() const {
        const auto hasLoop = [](const Stretch& stretch) { return bool(stretch.loop); };
        const Values shape = function.shapeOf(function[fill.store].operands[0]);
        return std::ranges::all_of(fill.box, hasLoop) && std::ranges::all_of(cover.box, hasLoop) &&
               function.constantSizeOf(shape).value_or(INT64_MAX) > largestPlainFill;
    }

    /// For each axis, a nest for what lies beside the box on that axis, and within it on the earlier ones.
    void fillBorder(Builder& builder) const {
        std::vector<Stretch> within;
        for (size_t axis = 0; axis < fill.box.size(); ++axis) {
            // The box may lie anywhere if it is empty on another axis, or if a check will fail.
            const ValueId extent = fill.box[axis].count;
            const ValueId start = builder.min(builder.max(cover.box[axis].start, builder.index(0)), extent);
            within.push_back({start, builder.min(cover.box[axis].count, builder.subtract(extent, start))});
        }
        for (size_t side = 0; side < within.size(); ++side) {
            builder.within(builder.region, [&] { fillSide(builder, within, side); });
        }
    }

private:
    void fillSide(Builder& builder, const std::vector<Stretch>& within, size_t side) const {
        Values counts;
        for (size_t axis = 0; axis < within.size(); ++axis) {
            const ValueId extent = fill.box[axis].count;
            counts.push_back(axis < side    ? within[axis].count
                             : axis == side ? builder.subtract(extent, within[axis].count)
                                            : extent);
        }
        Values indices;
        for (size_t axis = 0; axis < within.size(); ++axis) {
            Op& loop = function[builder.openLoop(Opcode::Loop, counts[axis], Order::Independent)];
            loop.plan = function[fill.box[axis].loop].plan;
            loop.span = function[fill.box[axis].loop].span;
            builder.region = loop.body();
            const ValueId index = function.indexOf(loop);
            const auto& [start, count, unused] = within[axis];
            indices.push_back(axis < side ? builder.add(start, index)
                              : axis == side
                                  ? builder.select(builder.less(index, start), index, builder.add(index, count))
                                  : index);
        }
        builder.store(function[fill.store].operands[0], indices, function[fill.store].operands.back());
    }

    Function& function;
    Cover fill;
    Cover cover;
};

/// Gives whether the fill at this position is gone.
bool trim(Function& function, RegionId region, size_t position, const Facts& facts) {
    std::vector<OpId>& ops = function[region].ops;
    const std::optional<Cover> fill = matchFill(function, ops[position]);
    const auto startsLate = [&](const Stretch& stretch) {
        return stretch.loop && function.integerOf(stretch.start) != 0;
    };
    if (!fill || std::ranges::any_of(fill->box, startsLate)) {
        return false;
    }
    const ValueId array = function[fill->store].operands[0];
    const auto next = std::find_if(ops.begin() + static_cast<ptrdiff_t>(position) + 1, ops.end(),
                                   [&](OpId id) { return usesIn(function, id, array) > 0; });
    const std::optional<Cover> cover = next != ops.end() && !analysis::effectsOf(function, *next).reads.contains(array)
                                           ? findCover(function, *next, array)
                                           : std::nullopt;
    if (!cover) {
        return false;
    }
    const Trimmer trimmer(function, *fill, *cover);
    if (!trimmer.isCovered(facts)) {
        if (!trimmer.leavesBorder()) {
            return false;
        }
        Builder builder(function, region, function[ops[position]].span);
        builder.insertAt(next - ops.begin(), [&] { trimmer.fillBorder(builder); });
    }
    function[region].ops.erase(function[region].ops.begin() + static_cast<ptrdiff_t>(position));
    return true;
}

void trimIn(Function& function, RegionId region, Facts facts) {
    for (const OpId id : std::vector(function[region].ops)) {
        const std::vector<OpId>& ops = function[region].ops;
        const Op& op = function[id];
        if (op.code == Opcode::Loop && trim(function, region, std::ranges::find(ops, id) - ops.begin(), facts)) {
            continue;
        }
        for (const RegionId nested : op.regions) {
            trimIn(function, nested, facts.inside(op, nested));
        }
        facts.pass(op);
    }
}

} // namespace

void trimFills(Function& function) {
    analysis::Symbolic symbolic(function, analysis::Arithmetic::Wrapping);
    trimIn(function, Function::body, Facts(symbolic));
}

} // namespace arrayc::passes
