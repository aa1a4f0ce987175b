#include "passes/boxes.h"

#include "ir/loops.h"

namespace arrayc::passes {

using namespace ir;

namespace {

std::optional<Cover> findCoverIn(Function& function, OpId id, ValueId array, std::vector<OpId> loops) {
    const Op& op = function[id];
    if (op.code == Opcode::Store && op.operands[0] == array && !loops.empty()) {
        return coverOf(function, id, loops);
    }
    loops.push_back(id);
    for (const OpId nested : op.code == Opcode::Loop ? function[op.body()].ops : std::vector<OpId>{}) {
        if (std::optional<Cover> cover = findCoverIn(function, nested, array, loops)) {
            return cover;
        }
    }
    return std::nullopt;
}

/// Opens the loops over what lies beside the box on the axis `side`, and within it on the earlier ones. Gives the
/// indices.
Values openSide(Builder& builder, const Values& shape, const std::vector<Stretch>& box, std::span<const Plan> plans,
                size_t side) {
    Values counts = shape;
    for (size_t axis = 0; axis <= side; ++axis) {
        counts[axis] = axis < side ? box[axis].count : builder.subtract(shape[axis], box[axis].count);
    }
    Values indices;
    for (size_t axis = 0; axis < shape.size(); ++axis) {
        Op& loop = builder.function[builder.openLoop(Opcode::Loop, counts[axis], Order::Independent)];
        loop.plan = plans[axis];
        builder.region = loop.body();
        const ValueId index = builder.function.indexOf(loop);
        const auto& [start, count, unused] = box[axis];
        indices.push_back(axis < side    ? builder.add(start, index)
                          : axis == side ? builder.select(builder.less(index, start), index, builder.add(index, count))
                                         : index);
    }
    return indices;
}

} // namespace

std::optional<Cover> coverOf(Function& function, OpId store, std::vector<OpId> loops) {
    const ValueSet inside = definedInside(function, loops.front());
    Builder constants(function, Function::body);
    Cover cover = {store};
    for (const ValueId index : function.indicesOf(function[store])) {
        if (!inside.contains(index)) {
            cover.box.push_back({index, constants.index(1)});
            continue;
        }
        const auto startAlong = [&](OpId loop) {
            const ValueId step = function.indexOf(function[loop]);
            return index == step ? constants.index(0) : shiftFrom(function, index, step);
        };
        const auto own = std::ranges::find_if(loops, [&](OpId loop) { return bool(startAlong(loop)); });
        if (own == loops.end() || inside.contains(startAlong(*own)) || inside.contains(function[*own].operands[0])) {
            return std::nullopt;
        }
        cover.box.push_back({startAlong(*own), function[*own].operands[0], *own});
        loops.erase(own);
    }
    return loops.empty() ? std::optional(cover) : std::nullopt;
}

std::optional<Cover> findCover(Function& function, OpId nest, ValueId array) {
    return findCoverIn(function, nest, array, {});
}

std::optional<Cover> matchFill(Function& function, OpId id) {
    std::vector<OpId> loops;
    while (function[id].code == Opcode::Loop && function[id].results.empty() &&
           function[function[id].body()].ops.size() == 1 && function[id].plan.hold == Hold::Free) {
        id = function[function[loops.emplace_back(id)].body()].ops.front();
    }
    const Op& store = function[id];
    if (loops.empty() || store.code != Opcode::Store ||
        definedInside(function, loops[0]).contains(store.operands.back())) {
        return std::nullopt;
    }
    return coverOf(function, id, loops);
}

std::optional<Copy> matchCopy(Function& function, OpId id) {
    std::map<ValueId, ValueId> countOfIndex;
    std::vector<OpId> ops = {id};
    while (ops.size() == 1 && function[ops[0]].code == Opcode::Loop && function[ops[0]].results.empty()) {
        const Op& loop = function[ops[0]];
        countOfIndex[function.indexOf(loop)] = loop.operands[0];
        ops = function[loop.body()].ops;
    }
    if (ops.size() != 2) {
        return std::nullopt;
    }
    const Op& load = function[ops[0]];
    const Op& store = function[ops[1]];
    if (load.code != Opcode::Load || store.code != Opcode::Store || store.operands.back() != load.result() ||
        function.indicesOf(load) != function.indicesOf(store) || load.operands[0] == store.operands[0]) {
        return std::nullopt;
    }
    Copy copy = {load.operands[0], store.operands[0]};
    for (const ValueId index : function.indicesOf(load)) {
        auto entry = countOfIndex.extract(index);
        if (!entry && function.integerOf(index) != 0) {
            return std::nullopt;
        }
        copy.counts.push_back(entry ? entry.mapped() : function.constant(Type::scalar(Element::I64), 1));
    }
    return countOfIndex.empty() ? std::optional(copy) : std::nullopt;
}

bool coversAxis(const Function& function, const Stretch& stretch, ValueId extent) {
    return function.integerOf(stretch.start) == 0 && stretch.count == extent;
}

bool areApart(const Function& function, const Values& left, const Values& right) {
    return !std::ranges::equal(left, right, [&](ValueId one, ValueId other) {
        return one == other || !function.isConstant(one) || !function.isConstant(other);
    });
}

void forEachOutside(Builder& builder, const Values& shape, const std::vector<Stretch>& box, std::span<const Plan> plans,
                    llvm::function_ref<void(const Values&)> body) {
    std::vector<Stretch> within;
    for (size_t axis = 0; axis < shape.size(); ++axis) {
        // The box may lie anywhere if it is empty on another axis, or if a check will fail.
        const ValueId start = builder.min(builder.max(box[axis].start, builder.index(0)), shape[axis]);
        within.push_back({start, builder.min(box[axis].count, builder.subtract(shape[axis], start))});
    }
    for (size_t side = 0; side < shape.size(); ++side) {
        builder.within(builder.region, [&] { body(openSide(builder, shape, within, plans, side)); });
    }
}

int usesIn(const Function& function, OpId id, ValueId array) {
    int count = 0;
    forEachUse(function, id, [&](ValueId value) { count += value == array ? 1 : 0; });
    return count;
}

} // namespace arrayc::passes
