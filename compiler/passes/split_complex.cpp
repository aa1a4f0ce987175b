#include "ir/walk.h"
#include "passes/passes.h"

#include <algorithm>

namespace arrayc::passes {

using namespace ir;

namespace {

using Parts = std::array<ValueId, 2>;

class Splitter {
public:
    explicit Splitter(Function& function) : function(function), builder(function, Function::body) {
        walk(function, Function::body, [&](OpId id) {
            const Op& op = function[id];
            if (op.code == Opcode::View) {
                interleaved.insert(op.result());
            } else if (!op.operands.empty() && !isAccess(op.code) && function.typeOf(op.operands[0]).isArray) {
                interleaved.insert(op.operands[0]);
            }
        });
    }

    void splitRegion(RegionId region) {
        builder.within(region, [&] {
            for (const OpId id : std::exchange(function[region].ops, {})) {
                builder.span = function[id].span;
                split(id);
            }
        });
        function[region].yields = expand(function[region].yields);
    }

private:
    [[nodiscard]] bool isSplit(ValueId value) const { return isComplex(function.elementOf(value)); }

    Parts partsOf(ValueId value) { return function.isConstant(value) ? builder.parts(value) : parts.at(value); }

    /// With two values for each complex one.
    Values expand(const Values& values) {
        Values expanded;
        for (const ValueId value : values) {
            if (isSplit(value)) {
                std::ranges::copy(partsOf(value), std::back_inserter(expanded));
            } else {
                expanded.push_back(reals(value));
            }
        }
        return expanded;
    }

    /// Replaces each complex one of the results or parameters with two that `add` appends to them.
    void expandDefinitions(Values& defined, llvm::function_ref<ValueId(Type)> add) {
        for (const ValueId value : std::exchange(defined, {})) {
            if (isSplit(value)) {
                const Type part = Type::scalar(partOf(function.elementOf(value)));
                parts[value] = {add(part), add(part)};
            } else {
                defined.push_back(value);
            }
        }
    }

    void split(OpId id) {
        Op& op = function[id];
        op.operands = reals(op.operands);
        const auto isComplexValue = [&](ValueId value) { return isSplit(value); };
        if (!op.regions.empty()) {
            splitControl(id);
        } else if (std::ranges::none_of(op.operands, isComplexValue) &&
                   std::ranges::none_of(op.results, isComplexValue)) {
            function[builder.region].ops.push_back(id);
        } else if (op.code == Opcode::Real || op.code == Opcode::Imaginary) {
            reals.set(op.result(), partsOf(op.operands[0])[op.code == Opcode::Real ? 0 : 1]);
        } else if (isPure(op.code)) {
            parts[op.result()] = splitArithmetic(op);
        } else if (definesArray(op.code)) {
            parts[op.result()] = splitArray(op);
        } else if (isAccess(op.code)) {
            splitAccess(op);
        } else {
            op.operands[0] = partsOf(op.operands[0])[0];
            function[builder.region].ops.push_back(id);
        }
    }

    Parts multiply(Parts left, Parts right, bool strict) {
        const auto product = [&](ValueId first, ValueId second) {
            return builder.produce({.code = Opcode::Multiply, .operands = {first, second}, .strict = strict},
                                   function.typeOf(first));
        };
        return {builder.apply(Opcode::Subtract, {product(left[0], right[0]), product(left[1], right[1])}),
                builder.apply(Opcode::Add, {product(left[0], right[1]), product(left[1], right[0])})};
    }

    Parts splitArithmetic(const Op& op) {
        if (op.code == Opcode::Complex) {
            return {op.operands[0], op.operands[1]};
        }
        if (op.code == Opcode::Multiply) {
            return multiply(partsOf(op.operands[0]), partsOf(op.operands[1]), op.strict);
        }
        Parts result;
        for (const size_t part : {0U, 1U}) {
            Values operands = op.operands;
            for (ValueId& operand : operands) {
                operand = isSplit(operand) ? partsOf(operand)[part] : operand;
            }
            result[part] = builder.apply(op.code, operands);
        }
        return result;
    }

    Parts splitArray(const Op& op) {
        const ValueId array = op.result();
        const Element part = partOf(function.elementOf(array));
        if (!interleaved.contains(array)) {
            return {builder.allocate(part, op.operands, op.text), builder.allocate(part, op.operands, op.text)};
        }
        Op pairs = {.code = op.code, .operands = function.shapeOf(array), .role = op.role, .text = op.text};
        pairs.operands.push_back(builder.index(2));
        const Type type = Type::array(part, pairs.operands.size());
        if (const Values strides = function.stridesOf(array); !strides.empty()) {
            for (const ValueId stride : strides) {
                pairs.operands.push_back(builder.multiply(reals(stride), builder.index(2)));
            }
            pairs.operands.push_back(builder.index(1));
        }
        if (op.code == Opcode::View) {
            pairs.operands.push_back(op.operands.back());
        }
        const ValueId both = builder.produce(std::move(pairs), type);
        return {both, both};
    }

    void splitAccess(const Op& op) {
        const Parts arrays = partsOf(op.operands[0]);
        std::array indices = {function.indicesOf(op), function.indicesOf(op)};
        if (arrays[0] == arrays[1]) {
            indices[0].push_back(builder.index(0));
            indices[1].push_back(builder.index(1));
        }
        const auto load = [&] {
            return Parts{builder.load(arrays[0], indices[0]), builder.load(arrays[1], indices[1])};
        };
        if (op.code == Opcode::Load) {
            parts[op.result()] = load();
            return;
        }
        Parts value = partsOf(op.operands.back());
        const std::optional<Reducer> reducer = op.code == Opcode::Store ? std::nullopt : std::optional(op.reducers[0]);
        if (reducer == Reducer::Multiply) {
            // The parts of a product depend on each other, so updates of one element must take turns.
            value = multiply(load(), value, false);
            for (const OpId loop : enclosing) {
                function[loop].order = Order::Sequential;
            }
        }
        for (const size_t part : {0U, 1U}) {
            builder.write(reducer == Reducer::Add ? reducer : std::nullopt, arrays[part], indices[part], value[part]);
        }
    }

    /// No reducer takes a complex product, so the loop carries it.
    void expandReducers(Op& loop) {
        Region& body = function[loop.body()];
        const std::vector<Reducer> reducers = std::exchange(loop.reducers, {});
        for (size_t slot = 0; slot < reducers.size(); ++slot) {
            const bool isPair = isSplit(loop.results[slot]);
            const bool isProduct = isPair && reducers[slot] == Reducer::Multiply;
            if (isProduct) {
                body.yields[slot] =
                    Builder(function, loop.body(), loop.span).multiply(body.parameters[slot + 1], body.yields[slot]);
                loop.order = Order::Sequential;
            }
            loop.reducers.insert(loop.reducers.end(), isPair ? 2 : 1, isProduct ? Reducer::Carried : reducers[slot]);
        }
    }

    void splitControl(OpId id) {
        Op& op = function[id];
        if (isLoop(op.code)) {
            expandReducers(op);
        }
        op.operands = expand(op.operands);
        enclosing.push_back(id);
        for (const RegionId region : op.regions) {
            expandDefinitions(function[region].parameters,
                              [&](Type type) { return function.addParameter(region, type); });
            splitRegion(region);
        }
        enclosing.pop_back();
        expandDefinitions(op.results, [&](Type type) { return function.addResult(id, type); });
        function[builder.region].ops.push_back(id);
    }

    Function& function;
    Builder builder;
    /// The arrays whose layout something else relies on.
    ValueSet interleaved;
    std::unordered_map<ValueId, Parts> parts;
    Mapping reals;
    std::vector<OpId> enclosing;
};

} // namespace

void splitComplex(Function& function) {
    Splitter(function).splitRegion(Function::body);
}

} // namespace arrayc::passes
