#include "gpu/nest.h"

#include "schedule/bounds.h"
#include "schedule/nest.h"

namespace arrayc::gpu {

using namespace ir;

Nest::Nest(Function& function, OpId outermost, const analysis::Scatters& scatters,
           llvm::function_ref<bool(const Op&)> joins)
    : function(function), levels(schedule::FlatNest(function, outermost, scatters, joins).loops()),
      inside(definedInside(function, outermost)) {
    for (const OpId level : levels) {
        const std::vector<OpId>& own = function[function[level].body()].ops;
        ops.insert(ops.end(), own.begin(), own.end() - (level == levels.back() ? 0 : 1));
    }
}

Nest::Nest(Function& function, OpId outermost, const analysis::Scatters& scatters)
    : Nest(function, outermost, scatters, [](const Op& inner) { return inner.plan.onBlocks; }) {}

Values Nest::counts() const {
    Values all;
    for (const OpId level : levels) {
        all.push_back(function[level].operands[0]);
    }
    return all;
}

Values Nest::indices() const {
    Values all;
    for (const OpId level : levels) {
        all.push_back(function.indexOf(function[level]));
    }
    return all;
}

Mapping Nest::at(const Values& indices) const {
    Mapping mapping;
    mapping.set(this->indices(), indices);
    return mapping;
}

Values Nest::run(Builder& builder, Mapping& mapping) const {
    for (const OpId op : ops) {
        clone(builder, op, mapping);
    }
    return mapping(function[innermost().body()].yields);
}

ValueId Nest::compute(Builder& builder, ValueId value, Mapping& mapping) const {
    return recompute(builder, value, inside, [](const Op& op) { return isPure(op.code); }, mapping);
}

bool Nest::isMadeOf(ValueId value, const Values& known) const {
    Builder aside(function, function.addRegion());
    Mapping mapping;
    mapping.set(known, known);
    return static_cast<bool>(compute(aside, value, mapping));
}

ValueId Nest::mostOf(Builder& builder, ValueId extent) const {
    return schedule::mostInAnyIteration(builder, levels.front(), extent);
}

Values indicesAt(Builder& builder, const Values& shape, ValueId position) {
    Values indices(shape.size());
    for (size_t axis = shape.size(); axis-- > 1;) {
        const ValueId rest = builder.exactly(Opcode::FloorDivide, position, shape[axis]);
        indices[axis] = builder.subtract(position, builder.multiply(rest, shape[axis]));
        position = rest;
    }
    if (!indices.empty()) {
        indices[0] = position;
    }
    return indices;
}

Stride strideBelow(Builder& builder, ValueId first, ValueId end, ValueId step) {
    return {first, step, builder.apply(Opcode::RangeCount, {first, end, step})};
}

Values reduceOver(Builder& builder, Stride stride, const Op& like, llvm::function_ref<Values(ValueId)> body) {
    return builder.loop(stride.count, Order::Independent, accumulatorsOf(like, identitiesOf(builder, like)),
                        [&](ValueId turn, const Values&) {
                            return body(builder.add(stride.first, builder.multiply(turn, stride.step)));
                        });
}

void forEachOf(Builder& builder, Stride stride, llvm::function_ref<void(ValueId)> body) {
    reduceOver(builder, stride, {}, [&](ValueId position) {
        body(position);
        return Values{};
    });
}

Values identitiesOf(Builder& builder, const Op& loop) {
    return startOfPart(builder, loop, loop.results);
}

Values reduceParts(Builder& builder, const Op& loop, const Values& initial, const Values& partials, const Values& row) {
    const ValueId parts = builder.function.shapeOf(partials.front()).back();
    return builder.loop(parts, loop.order, accumulatorsOf(loop, initial), [&](ValueId part, const Values&) {
        Values terms;
        for (const ValueId partial : partials) {
            terms.push_back(builder.load(partial, withAxis(row, part, true)));
        }
        return terms;
    });
}

void addAxis(Function& function, RegionId region, ValueId array, ValueId wider, ValueId index, bool isLast) {
    const ptrdiff_t place = 1 + (isLast ? function.typeOf(array).rank : 0);
    walk(function, region, [&](OpId id) {
        if (Op& op = function[id]; isAccess(op.code) && op.operands[0] == array) {
            op.operands[0] = wider;
            op.operands.insert(op.operands.begin() + place, index);
        }
    });
}

} // namespace arrayc::gpu
