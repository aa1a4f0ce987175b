// Ranges, comprehensions and generators.

#include "check/evaluator.h"

namespace arrayc::check {

using ir::Opcode;

Evaluator::Progression Evaluator::evaluateRange(const ast::Range& range) {
    ir::Builder& builder = context.builder;
    const auto bound = [&](ast::ExprId expression, std::string_view role) {
        const At at(context, file()[expression].span);
        return expectBound(context, evaluate(expression), role);
    };
    const ValueId low = bound(range.low, "the start of a range");
    const ValueId high = bound(range.high, "the end of a range");
    const ValueId step = range.step ? bound(range.step, "the step of a range") : builder.index(1);
    if (range.step) {
        const At at(context, file()[range.step].span);
        if (step == builder.index(0) && !context.unreachable) {
            context.fail("the step of a range cannot be 0");
        }
        context.check(builder.apply(Opcode::NotEqual, {step, builder.index(0)}), ir::Status::Arithmetic,
                      "the step of a range is 0");
    }
    const ValueId count = builder.apply(Opcode::RangeCount, {low, high, step});
    return {low, step, context.same(count, high) ? high : count};
}

void Evaluator::bindRange(const ast::Range& range, const Progression& progression, ValueId index) {
    ir::Builder& builder = context.builder;
    const ValueId offset = builder.exactly(Opcode::Multiply, index, progression.step);
    bind(range.variable, scalar(context, builder.exactly(Opcode::Add, progression.low, offset)), "a loop variable");
}

std::vector<std::optional<Evaluator::Progression>>
Evaluator::evaluateFixedRanges(const std::vector<ast::Range>& ranges) {
    std::vector<std::optional<Progression>> fixed;
    std::set<std::string> earlier;
    for (const ast::Range& range : ranges) {
        bool depends = false;
        for (const ast::ExprId part : {range.low, range.high, range.step}) {
            forEachName(file(), part,
                        [&](const std::string& name, Span) { depends = depends || earlier.contains(name); });
        }
        fixed.push_back(depends ? std::nullopt : std::optional(evaluateRange(range)));
        if (!earlier.insert(range.variable.text).second && range.variable.text != "_") {
            context.failAt(range.variable.span, fmt::format("two ranges have the variable '{}'", range.variable.text));
        }
    }
    return fixed;
}

Value Evaluator::evaluateComprehension(const ast::Comprehension& node) {
    limitRank(context, node.ranges.size());
    std::vector<Progression> progressions;
    for (const std::optional<Progression>& fixed : evaluateFixedRanges(node.ranges)) {
        if (!fixed) {
            context.failAt(node.ranges[progressions.size()].variable.span,
                           "the ranges of a comprehension cannot depend on each other, since an array is rectangular",
                           "a reduction can take such ranges directly: sum(... for i in 0..n, j in 0..i)");
        }
        progressions.push_back(*fixed);
    }
    const Scope scope(*frame);
    Nest nest(context);
    Values shape;
    Values indices;
    for (const Progression& progression : progressions) {
        shape.push_back(progression.count);
        indices.push_back(nest.addLoop(progression.count));
    }
    for (size_t axis = 0; axis < indices.size(); ++axis) {
        bindRange(node.ranges[axis], progressions[axis], indices[axis]);
    }
    const Value element = evaluate(node.element);
    if (const auto* tensor = element.as<Tensor>(); tensor != nullptr && tensor->rank() == 0 && !nest.hasEffects()) {
        const Tensor typed = atRunTime(context, *tensor);
        return whole(context, nest.closeAsArray(typed.value), typed.kind.weak);
    }
    nest.keepOrderOfEffects();
    std::vector<std::function<void()>> stores;
    Value result = collect(nest, shape, indices, element, stores);
    for (const std::function<void()>& store : stores) {
        store();
    }
    nest.close();
    return result;
}

/// Allocates an array for each tensor of the element. The stores wait until all shapes are known, because finding a
/// shape may copy the nest.
Value Evaluator::collect(Nest& nest, const Values& shape, const Values& indices, const Value& element,
                         std::vector<std::function<void()>>& stores) {
    if (const auto* tuple = element.as<Tuple>()) {
        Tuple arrays;
        for (const Value& item : *tuple) {
            arrays.push_back(collect(nest, shape, indices, item, stores));
        }
        return arrays;
    }
    const Tensor tensor = atRunTime(context, expectTensor(context, element, "the element of a comprehension"));
    const std::vector<Axis> inner = nest.commonAxes(tensor);
    Values extents = shape;
    for (const Axis& axis : inner) {
        extents.push_back(axis.extent);
    }
    limitRank(context, extents.size());
    Tensor array;
    nest.before([&] { array = whole(context, context.builder.allocate(tensor.element(), extents), tensor.kind.weak); });
    stores.emplace_back([this, array, tensor, indices] {
        context.builder.forEach(tensor.shape(), [&](const Values& within) {
            Values address = indices;
            address.insert(address.end(), within.begin(), within.end());
            context.builder.store(array.value, address, elementAt(context, tensor, within));
        });
    });
    for (size_t axis = 0; axis < inner.size(); ++axis) {
        array.axes[shape.size() + axis].vacant = inner[axis].vacant;
    }
    return array;
}

Generated Evaluator::generate(const ast::Generator& node, Nest& nest) {
    std::vector<std::optional<Progression>> fixed;
    nest.before([&] { fixed = evaluateFixedRanges(node.ranges); });
    const Scope scope(*frame);
    Generated generated;
    for (size_t level = 0; level < fixed.size(); ++level) {
        const std::optional<Progression>& known = fixed[level];
        const Progression progression = known ? *known : evaluateRange(node.ranges[level]);
        const ValueId index = nest.addLoop(progression.count);
        bindRange(node.ranges[level], progression, index);
        generated = {.index = level == 0 ? index : ValueId{}, .low = progression.low, .step = progression.step};
    }
    if (node.filter) {
        nest.addFilter(evaluateCondition(node.filter));
    }
    generated.element = evaluateTensor(node.element, "the element of a generator");
    return generated;
}

} // namespace arrayc::check
