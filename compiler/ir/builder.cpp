#include "ir/builder.h"

#include "ir/fold.h"

#include <cmath>

namespace arrayc::ir {
namespace {

/// Whether `value` at `position` beats `best` at `bestPosition`. NaN beats every number, and ties go to the first.
ValueId beats(Builder& builder, Reducer reducer, ValueId best, ValueId bestPosition, ValueId value, ValueId position) {
    ValueId better = reducer == Reducer::ArgMin ? builder.less(value, best) : builder.less(best, value);
    ValueId level = builder.equal(value, best);
    if (isFloat(builder.function.elementOf(value))) {
        const ValueId isNan = builder.apply(Opcode::NotEqual, {value, value});
        better = builder.either(better, builder.both(isNan, builder.equal(best, best)));
        level = builder.either(level, isNan);
    }
    return builder.either(better, builder.both(level, builder.less(position, bestPosition)));
}

Values accessOperands(ValueId array, const Values& indices, ValueId value = {}) {
    Values operands = {array};
    operands.insert(operands.end(), indices.begin(), indices.end());
    if (value) {
        operands.push_back(value);
    }
    return operands;
}

} // namespace

ValueId Builder::number(Type type, double value) {
    if (isInexact(type.element)) {
        return floatConstant(function, type, value);
    }
    return function.constant(type, static_cast<int64_t>(value));
}

ValueId Builder::identity(Reducer reducer, Type type) {
    const bool real = isFloat(type.element);
    switch (reducer) {
    case Reducer::Add:
        return number(type, -0.0);
    case Reducer::Multiply:
        return number(type, 1);
    case Reducer::And:
        return number(type, -1);
    case Reducer::Min:
    case Reducer::ArgMin:
    case Reducer::Position:
        return real ? number(type, INFINITY) : function.constant(type, highestOf(type.element));
    case Reducer::Max:
    case Reducer::ArgMax:
        return real ? number(type, -INFINITY) : function.constant(type, lowestOf(type.element));
    default:
        return number(type, 0);
    }
}

OpId Builder::append(Op op) {
    if (!op.span.file) {
        op.span = span;
    }
    return function[region].ops.emplace_back(function.addOp(std::move(op)));
}

ValueId Builder::produce(Op op, Type type) {
    const ValueId folded = isPure(op.code) ? fold(function, op, type) : ValueId{};
    return folded ? folded : function.addResult(append(std::move(op)), type);
}

ValueId Builder::apply(Opcode code, Values operands) {
    Type type = function.typeOf(operands.back());
    if (infoOf(code).typing == Typing::Predicate) {
        type.element = Element::Bool;
    }
    return produce({.code = code, .operands = std::move(operands)}, type);
}

ValueId Builder::exactly(Opcode code, ValueId left, ValueId right) {
    return produce({.code = code, .operands = {left, right}, .exact = true}, function.typeOf(left));
}

ValueId Builder::groups(ValueId count, ValueId size) {
    return apply(Opcode::RangeCount, {index(0), count, size});
}

ValueId Builder::product(std::span<const ValueId> extents) {
    ValueId total = index(1);
    for (const ValueId extent : extents) {
        total = apply(Opcode::SaturatingMultiply, {total, extent});
    }
    return total;
}

ValueId Builder::position(const Values& shape, const Values& indices, bool exact) {
    const auto step = [&](Opcode code, ValueId left, ValueId right) {
        return exact ? exactly(code, left, right) : apply(code, {left, right});
    };
    ValueId number = indices.empty() ? index(0) : indices[0];
    for (size_t axis = 1; axis < indices.size(); ++axis) {
        number = step(Opcode::Add, step(Opcode::Multiply, number, shape[axis]), indices[axis]);
    }
    return number;
}

ValueId Builder::offset(ValueId array, const Values& indices) {
    const Values strides = function.stridesOf(array);
    if (strides.empty()) {
        return position(function.shapeOf(array), indices);
    }
    ValueId total = index(0);
    for (size_t axis = 0; axis < strides.size(); ++axis) {
        total = add(total, multiply(indices[axis], strides[axis]));
    }
    return total;
}

ValueId Builder::complex(ValueId real, ValueId imaginary) {
    return produce({.code = Opcode::Complex, .operands = {real, imaginary}},
                   Type::scalar(complexOf(function.elementOf(real))));
}

std::array<ValueId, 2> Builder::parts(ValueId number) {
    const Type type = Type::scalar(partOf(function.elementOf(number)));
    if (!isComplex(function.elementOf(number))) {
        return {number, function.constant(type, 0)};
    }
    return {produce({.code = Opcode::Real, .operands = {number}}, type),
            produce({.code = Opcode::Imaginary, .operands = {number}}, type)};
}

ValueId Builder::convert(ValueId operand, Element element) {
    if (isComplex(element) && function.elementOf(operand) != element) {
        const auto [real, imaginary] = parts(operand);
        const ValueId first = convert(real, partOf(element));
        return complex(first, convert(imaginary, partOf(element)));
    }
    if (isComplex(element)) {
        return operand;
    }
    return produce({.code = Opcode::Convert, .operands = {operand}},
                   Type::vector(element, function.typeOf(operand).lanes));
}

ValueId Builder::bitcast(ValueId operand, Element element) {
    return produce({.code = Opcode::Bitcast, .operands = {operand}},
                   Type::vector(element, function.typeOf(operand).lanes));
}

Values Builder::combine(std::span<const Reducer> reducers, const Values& totals, const Values& values) {
    Values combined;
    for (size_t slot = 0; slot < reducers.size(); ++slot) {
        const Reducer reducer = reducers[slot];
        if (reducer == Reducer::ArgMin || reducer == Reducer::ArgMax) {
            const ValueId wins = beats(*this, reducer, totals[slot], totals[slot + 1], values[slot], values[slot + 1]);
            combined.push_back(select(wins, values[slot], totals[slot]));
            combined.push_back(select(wins, values[slot + 1], totals[slot + 1]));
        } else if (reducer != Reducer::Position) {
            combined.push_back(combine(reducer, totals[slot], values[slot]));
        }
    }
    return combined;
}

ValueId Builder::combine(Reducer reducer, ValueId total, ValueId value) {
    const Op* product = function.definedBy(value, Opcode::MultiplyAdd);
    if (reducer == Reducer::Add && product != nullptr &&
        product->operands[2] == identity(reducer, function.typeOf(value))) {
        return apply(Opcode::MultiplyAdd, {product->operands[0], product->operands[1], total});
    }
    return reducer == Reducer::Carried ? value : apply(opcodeOf(reducer), {total, value});
}

ValueId Builder::allocate(Element element, Values shape, std::string name) {
    const Type type = Type::array(element, shape.size());
    return produce({.code = Opcode::Allocate, .operands = std::move(shape), .text = std::move(name)}, type);
}

ValueId Builder::load(ValueId array, const Values& indices) {
    return produce({.code = Opcode::Load, .operands = accessOperands(array, indices)},
                   Type::scalar(function.elementOf(array)));
}

void Builder::store(ValueId array, const Values& indices, ValueId value) {
    append({.code = Opcode::Store, .operands = accessOperands(array, indices, value)});
}

void Builder::accumulate(Reducer reducer, ValueId array, const Values& indices, ValueId value) {
    append({.code = Opcode::Accumulate, .operands = accessOperands(array, indices, value), .reducers = {reducer}});
}

void Builder::write(std::optional<Reducer> reducer, ValueId array, const Values& indices, ValueId value) {
    if (reducer) {
        accumulate(*reducer, array, indices, value);
    } else {
        store(array, indices, value);
    }
}

void Builder::check(ValueId condition, Status status, std::string message, const Values& numbers) {
    if (condition == truth(true)) {
        return;
    }
    Values operands = {truth(true), condition};
    operands.insert(operands.end(), numbers.begin(), numbers.end());
    append({.code = Opcode::Check, .operands = std::move(operands), .status = status, .text = std::move(message)});
}

void Builder::within(RegionId other, llvm::function_ref<void()> fill) {
    const RegionId outer = std::exchange(region, other);
    fill();
    region = outer;
}

void Builder::splice(RegionId source) {
    std::vector<OpId>& ops = function[region].ops;
    ops.insert(ops.end(), function[source].ops.begin(), function[source].ops.end());
}

void Builder::insertAt(size_t position, llvm::function_ref<void()> fill) {
    const RegionId scratch = function.addRegion();
    within(scratch, fill);
    std::vector<OpId>& ops = function[region].ops;
    ops.insert(ops.begin() + static_cast<ptrdiff_t>(position), function[scratch].ops.begin(),
               function[scratch].ops.end());
}

OpId Builder::openBranch(ValueId condition) {
    return append(
        {.code = Opcode::If, .operands = {condition}, .regions = {function.addRegion(), function.addRegion()}});
}

Values Builder::branch(ValueId condition, llvm::function_ref<Values()> then, llvm::function_ref<Values()> otherwise) {
    const OpId id = openBranch(condition);
    const Op& op = function[id];
    within(op.regions[0], [&] { function[op.regions[0]].yields = then(); });
    within(op.regions[1], [&] { function[op.regions[1]].yields = otherwise(); });
    for (const ValueId yielded : function[op.body()].yields) {
        function.addResult(id, function.typeOf(yielded));
    }
    return op.results;
}

void Builder::when(ValueId condition, llvm::function_ref<void()> then) {
    within(function[openBranch(condition)].body(), then);
}

OpId Builder::openLoop(Opcode code, ValueId count, Order order) {
    const RegionId body = function.addRegion();
    function.addParameter(body, Type::scalar(Element::I64));
    return append({.code = code, .operands = {count}, .regions = {body}, .order = order});
}

Values Builder::loop(ValueId count, Order order, std::span<const Accumulator> accumulators,
                     llvm::function_ref<Values(ValueId, const Values&)> body) {
    const OpId id = openLoop(Opcode::Loop, count, order);
    const Op& op = function[id];
    Values carried;
    for (const Accumulator& accumulator : accumulators) {
        carried.push_back(addAccumulator(function, id, accumulator));
    }
    within(op.body(), [&] { function[op.body()].yields = body(function.indexOf(op), carried); });
    return op.results;
}

Values Builder::carry(ValueId count, const Values& initial, llvm::function_ref<Values(ValueId, const Values&)> body) {
    std::vector<Accumulator> carried;
    for (const ValueId value : initial) {
        carried.push_back({.initial = value});
    }
    return loop(count, Order::Sequential, carried, body);
}

void Builder::forEach(const Values& shape, llvm::function_ref<void(const Values&)> body) {
    const RegionId outer = region;
    Values indices;
    for (const ValueId extent : shape) {
        const Op& level = function[openLoop(Opcode::Loop, extent, Order::Independent)];
        indices.push_back(function.indexOf(level));
        region = level.body();
    }
    body(indices);
    region = outer;
}

Values withAxis(Values values, ValueId added, bool isLast) {
    values.insert(isLast ? values.end() : values.begin(), added);
    return values;
}

ValueId addAccumulator(Function& function, OpId loop, Accumulator accumulator) {
    const Type type = function.typeOf(accumulator.initial);
    Op& op = function[loop];
    op.operands.push_back(accumulator.initial);
    op.reducers.push_back(accumulator.reducer);
    function.addResult(loop, type);
    return function.addParameter(op.body(), type);
}

} // namespace arrayc::ir
