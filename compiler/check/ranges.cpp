// Ranges, comprehensions and generators.

#include "check/evaluator.h"
#include "check/range_ends.h"

namespace arrayc::check {

using ir::Opcode;

Evaluator::Progression Evaluator::evaluateRange(const ast::Range& range) {
    ir::Builder& builder = context.builder;
    const auto bound = [&](ast::ExprId expression, std::string_view role) {
        const At at(context, file()[expression].span);
        return expectRangeEnd(context, evaluate(expression), role);
    };
    const RangeEnd low = bound(range.low, "the start of a range");
    const RangeEnd high = bound(range.high, "the end of a range");
    const ValueId step = range.step ? bound(range.step, "the step of a range").value : builder.index(1);
    if (range.step) {
        const At at(context, file()[range.step].span);
        if (step == builder.index(0) && !context.unreachable) {
            context.fail("the step of a range cannot be 0");
        }
        context.check(builder.apply(Opcode::NotEqual, {step, builder.index(0)}), ir::Status::Arithmetic,
                      "the step of a range is 0");
    }
    const At atStart(context, file()[range.low].span);
    const ValueId count = countRange(context, low, high, step);
    return {low.value, step, context.same(count, high.value) ? high.value : count};
}

void Evaluator::bindRange(const ast::Range& range, const Progression& progression, ValueId index) {
    ir::Builder& builder = context.builder;
    const ValueId offset = builder.exactly(Opcode::Multiply, index, progression.step);
    bind(range.variable, scalar(context, builder.exactly(Opcode::Add, progression.low, offset)), "a loop variable");
}

Evaluator::FixedRanges Evaluator::evaluateFixedRanges(const std::vector<ast::Range>& ranges) {
    FixedRanges fixed;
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
        indices.push_back(nest.addLoop(progression.count, node.ranges[indices.size()].variable.text));
    }
    for (size_t axis = 0; axis < indices.size(); ++axis) {
        bindRange(node.ranges[axis], progressions[axis], indices[axis]);
    }
    return collect(context, nest, shape, indices, evaluate(node.element));
}

Generated Evaluator::generate(const ast::Generator& node, const FixedRanges& fixed, Nest& nest) {
    const Scope scope(*frame);
    Generated generated;
    for (size_t level = 0; level < fixed.size(); ++level) {
        const std::optional<Progression>& known = fixed[level];
        const Progression progression = known ? *known : evaluateRange(node.ranges[level]);
        const ValueId index = nest.addLoop(progression.count, node.ranges[level].variable.text);
        bindRange(node.ranges[level], progression, index);
        generated = {.index = level == 0 ? index : ValueId{}, .low = progression.low, .step = progression.step};
    }
    if (node.filter) {
        nest.addFilter(evaluateCondition(node.filter));
    }
    generated.element = evaluate(node.element);
    return generated;
}

} // namespace arrayc::check
