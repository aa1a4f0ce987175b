// Copying, inside a loop, the part of an array that one iteration reads.

#include "schedule/bounds.h"
#include "schedule/nest.h"
#include "schedule/patterns.h"
#include "schedule/rewrites.h"

namespace arrayc::schedule {

using namespace ir;

namespace {

/// The loads that use the copy, and the axis that comes last in it.
struct Layout {
    std::vector<OpId> loads;
    size_t lastAxis = 0;
};

/// Where the lanes of a vector loop go along one axis, the copy is for them.
Layout chooseLayout(const Function& function, ValueId array, OpId loop) {
    const auto isLoad = [&](OpId id) { return function[id].code == Opcode::Load && function[id].operands[0] == array; };
    Layout plain = {{}, function.typeOf(array).rank - size_t{1}};
    std::map<std::optional<size_t>, std::vector<OpId>> inLanes;
    walk(function, loop, [&](OpId id) {
        if (isLoad(id)) {
            plain.loads.push_back(id);
        } else if (function[id].plan.vectorized &&
                   (function[id].plan.purpose.empty() || !function[loop].plan.purpose.empty())) {
            const analysis::Variation variation(function, id);
            walk(function, id, [&](OpId inner) {
                if (isLoad(inner) && !variation.isUniform(function[inner].result())) {
                    inLanes[movingAxisOf(function, variation, inner)].push_back(inner);
                }
            });
        }
    });
    const std::optional<size_t> axis = inLanes.size() == 1 ? inLanes.begin()->first : std::nullopt;
    return axis ? Layout{inLanes.begin()->second, *axis} : plain;
}

} // namespace

void pack(Function& function, ValueId array, OpId loop, const std::string& stage) {
    if (analysis::effectsOf(function, loop).writes.contains(array)) {
        refuse("the loop {} changes {}, so it cannot work on a copy", quoted(function[loop]), quoted(function, array));
    }
    const std::string name = function.definitionOf(array)->text;
    const Layout layout = chooseLayout(function, array, loop);
    const RegionId start = function.addRegion();
    Builder builder(function, start, function[loop].span);
    Values shape = function.shapeOf(array);
    const Box box = boxReadIn(builder, loop, shape, layout.loads);
    const auto arranged = [&](Values values) {
        const auto last = values.begin() + static_cast<ptrdiff_t>(layout.lastAxis);
        std::rotate(last, last + 1, values.end());
        return values;
    };
    for (size_t axis = 0; axis < shape.size(); ++axis) {
        shape[axis] = roomFor(builder, box[axis], shape[axis]);
    }
    const ValueId copy = builder.allocate(function.elementOf(array), arranged(shape), name);
    builder.last().plan.purpose =
        layout.lastAxis + 1 == shape.size() ? "holds a packed copy" : "holds a transposed copy";

    Values steps;
    Values indices;
    for (const Stretch& stretch : box) {
        Op& level = function[builder.openLoop(Opcode::Loop, lengthOf(builder, stretch), Order::Independent)];
        level.plan.labels = {{stage, fmt::format("{}_d{}", name, indices.size())}};
        level.plan.hold = Hold::Apart;
        builder.region = level.body();
        indices.push_back(builder.exactly(Opcode::Add, stretch.begin, steps.emplace_back(function.indexOf(level))));
    }
    builder.store(copy, arranged(steps), builder.load(array, indices));

    rewrite(function, function[loop].body(), [&](Builder& here, OpId id) -> std::optional<Values> {
        if (std::ranges::count(layout.loads, id) == 0) {
            return std::nullopt;
        }
        Values within = function.indicesOf(function[id]);
        for (size_t axis = 0; axis < within.size(); ++axis) {
            within[axis] = here.subtract(within[axis], box[axis].begin);
        }
        return Values{here.load(copy, arranged(within))};
    });
    builder.region = function[loop].body();
    builder.insertAt(0, [&] { builder.splice(start); });
}

} // namespace arrayc::schedule
