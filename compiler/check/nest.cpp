#include "check/nest.h"

#include "analysis/effects.h"

#include <ranges>

namespace arrayc::check {

using ir::Opcode;

Nest::Nest(Context& context) : context(context), outside(context.builder.region), holder(context.function.addRegion()) {
    context.builder.region = holder;
}

ValueId Nest::addLoop(ValueId count) {
    const ir::Op& loop =
        context.function[levels.emplace_back(context.builder.openLoop(Opcode::Loop, count, ir::Order::Independent))];
    context.builder.region = loop.body();
    return context.function.indexOf(loop);
}

void Nest::addFilter(ValueId condition) {
    context.builder.region = context.function[levels.emplace_back(context.builder.openBranch(condition))].body();
}

bool Nest::hasEffects() const {
    return analysis::effectsOf(context.function, levels.front()).observable();
}

void Nest::keepOrderOfEffects() {
    const analysis::Effects effects = analysis::effectsOf(context.function, levels.front());
    if (effects.prints || !effects.writes.empty()) {
        for (const ir::OpId level : levels) {
            context.function[level].order = ir::Order::Sequential;
        }
    }
}

Values Nest::reduce(std::span<const ir::Accumulator> accumulators, Values values) {
    ir::Function& function = context.function;
    for (const ir::OpId id : levels | std::views::reverse) {
        const ir::Op& level = function[id];
        for (size_t slot = 0; slot < values.size(); ++slot) {
            const ir::Type type = function.typeOf(values[slot]);
            const ir::Reducer reducer = accumulators[slot].reducer;
            const ValueId identity = context.builder.identity(reducer, type);
            function[level.body()].yields.push_back(values[slot]);
            if (level.code == Opcode::If) {
                function[level.regions[1]].yields.push_back(identity);
                function.addResult(id, type);
            } else {
                addAccumulator(function, id, {reducer, id == levels.front() ? accumulators[slot].initial : identity});
            }
            values[slot] = level.results.back();
        }
    }
    return values;
}

ValueId Nest::reduce(ir::Reducer reducer, ValueId initial, ValueId value) {
    return reduce(std::array{ir::Accumulator{reducer, initial}}, {value}).front();
}

std::vector<Axis> Nest::commonAxes(const Tensor& element) {
    ir::Builder& builder = context.builder;
    const ir::ValueSet inside = definedInside(context.function, levels.front());
    const analysis::Effects effects = analysis::effectsOf(context.function, levels.front());
    const auto repeatable = [&](const ir::Op& op) {
        const bool readsCell = op.code == Opcode::Load && op.operands.size() == 1;
        return isPure(op.code) || (readsCell && !effects.writes.contains(op.operands[0]));
    };
    ir::Mapping copies;
    std::vector<Axis> axes;
    for (const ValueId extent : element.shape()) {
        Axis& axis = axes.emplace_back();
        before([&] { axis.extent = recompute(builder, extent, inside, repeatable, copies); });
        if (axis.extent) {
            continue;
        }
        if (effects.prints || !effects.writes.empty()) {
            context.fail("an element whose shape is computed inside the loop cannot also print or change a variable",
                         "fill a 'var' in a 'for' loop");
        }
        const ValueId largest = reduce(ir::Reducer::Max, builder.index(-1), extent);
        before([&] {
            ir::Mapping copy;
            clone(builder, levels.front(), copy);
            axis.vacant = builder.less(copy(largest), builder.index(0));
            axis.extent = builder.max(copy(largest), builder.index(0));
        });
    }
    for (size_t axis = 0; axis < axes.size(); ++axis) {
        if (axes[axis].vacant) {
            requireEqual(context, element.axes[axis].extent, axes[axis].extent, axis,
                         [] { return std::string("the elements differ in shape"); });
        }
    }
    return axes;
}

void Nest::close() {
    context.builder.region = outside;
    context.builder.splice(holder);
}

ValueId Nest::closeAsArray(ValueId element) {
    ir::Function& function = context.function;
    ir::Op build = {.code = Opcode::Build, .regions = {context.builder.region}};
    Values indices;
    for (const ir::OpId level : levels) {
        build.operands.push_back(function[level].operands[0]);
        indices.push_back(function.indexOf(function[level]));
    }
    function[build.body()].parameters = indices;
    function[build.body()].yields = {element};
    context.builder.region = outside;
    return context.builder.produce(std::move(build), ir::Type::array(function.elementOf(element), levels.size()));
}

} // namespace arrayc::check
