#include "check/evaluator.h"
#include "check/operators.h"
#include "support/overloaded.h"

#include <llvm/ADT/StringExtras.h>

namespace arrayc::check {

using ast::BinaryOperator;

namespace {

/// With those of the tuples inside. Without a limit, `(t, t)` would double the compiler's work on each line.
constexpr size_t maximumTupleItems = 4096;

size_t countItems(const Tuple& tuple) {
    size_t count = tuple.size();
    for (const Value& item : tuple) {
        count += item.as<Tuple>() != nullptr ? countItems(*item.as<Tuple>()) : 0;
    }
    return count;
}

/// What a failed check calls an array: its name, or else the start of its source text.
std::string nameInChecks(const Sources& sources, const ast::Expr& array) {
    constexpr size_t longestQuote = 40;
    if (const auto* name = std::get_if<ast::Name>(&array.node)) {
        return name->text;
    }
    const llvm::StringRef whole = sources.text(array.span);
    const auto isCode = [](char next) { return llvm::isPrint(next) && next != '#'; };
    const llvm::StringRef shown = whole.take_front(longestQuote).take_while(isCode).rtrim();
    return shown.str() + (shown.size() < whole.size() ? "..." : "");
}

} // namespace

Value Evaluator::evaluate(ast::ExprId expression) {
    const At at(context, file()[expression].span);
    return read(context, locate(expression));
}

Value Evaluator::locate(ast::ExprId expression) {
    const At at(context, file()[expression].span);
    context.limitGrowth(0);
    ir::Builder& builder = context.builder;
    Value value = std::visit(
        Overloaded{
            [&](const ast::IntegerLiteral& node) -> Value {
                if (node.value.getBitWidth() > exactBits) {
                    context.fail(fmt::format("this constant needs more than {} bits", exactBits / 2));
                }
                return weakIntegers(context, {}, {node.value.zext(exactBits)});
            },
            [&](const ast::FloatLiteral& node) -> Value {
                const ir::Type real = ir::Type::scalar(Element::F64);
                const ValueId number = builder.number(real, node.value);
                return node.imaginary ? scalar({Element::C128, true}, builder.complex(builder.number(real, 0), number))
                                      : scalar({Element::F64, true}, number);
            },
            [&](const ast::BoolLiteral& node) -> Value { return scalar(context, builder.truth(node.value)); },
            [&](const ast::StringLiteral& node) -> Value { return node.value; },
            [&](const ast::Name& node) { return lookUp(node.text); },
            [&](const ast::Unary& node) { return evaluateUnary(node); },
            [&](const ast::Binary& node) { return evaluateBinary(node); },
            [&](const ast::Comparison& node) -> Value {
                return compareFrom(node, 0, evaluateTensor(node.first, "an operand"), file()[node.first].span);
            },
            [&](const ast::Conditional& node) { return evaluateConditional(node); },
            [&](const ast::Call& node) { return evaluateCall(node); },
            [&](const ast::Index& node) { return evaluateIndex(node); },
            [&](const ast::Member& node) { return evaluateMember(node); },
            [&](const ast::Tuple& node) -> Value {
                Tuple items;
                for (const ast::ExprId item : node.items) {
                    items.push_back(evaluate(item));
                }
                if (countItems(items) > maximumTupleItems) {
                    context.fail(fmt::format("this tuple holds more than {} values", maximumTupleItems));
                }
                return items;
            },
            [&](const ast::ArrayLiteral& node) -> Value {
                std::vector<Tensor> items;
                items.reserve(node.items.size());
                for (const ast::ExprId item : node.items) {
                    items.push_back(evaluateTensor(item, "an item of an array"));
                }
                return arrayLiteral(context, std::move(items));
            },
            [&](const ast::Comprehension& node) { return evaluateComprehension(node); },
            [&](const ast::Generator&) -> Value {
                context.fail("only a reduction can take a generator", "make an array of it: [... for i in 0..n]");
            },
            [&](const ast::Lambda& node) { return evaluateLambda(expression, node); },
            [&](const auto&) -> Value { context.fail("this can only stand between the brackets of an index"); },
        },
        file()[expression].node);
    if (value.as<Poison>() != nullptr) {
        throw Abandon{};
    }
    return value;
}

Value Evaluator::locateWindow(ast::ExprId expression) {
    const Value value = locate(expression);
    return value.as<Selection>() != nullptr ? read(context, value) : value;
}

Value Evaluator::evaluateLambda(ast::ExprId expression, const ast::Lambda& node) {
    std::vector<Binding> captures;
    forEachNameWithin(file(), expression, [&](const std::string& name, Span span) {
        const Binding* binding = findBinding(name);
        if (binding != nullptr && std::ranges::count(captures, name, &Binding::name) == 0) {
            const At at(context, span);
            captures.push_back({name, read(context, binding->value), "captured by value"});
        }
    });
    return Callee{frame->unit, &file()[node.function], std::make_shared<std::vector<Binding>>(std::move(captures))};
}

Tensor Evaluator::evaluateTensor(ast::ExprId expression, std::string_view role) {
    const At at(context, file()[expression].span);
    return expectTensor(context, evaluate(expression), role);
}

ValueId Evaluator::evaluateCondition(ast::ExprId expression) {
    const At at(context, file()[expression].span);
    return expectCondition(context, evaluate(expression));
}

Value Evaluator::evaluateUnary(const ast::Unary& node) {
    if (node.op == ast::UnaryOperator::Not) {
        return scalar(context, context.builder.invert(evaluateCondition(node.operand)));
    }
    return applyUnary(context, node.op, evaluateTensor(node.operand, "an operand"));
}

/// `left or right` if `decisive` is true, else `left and right`.
ValueId Evaluator::shortCircuit(ValueId left, bool decisive, llvm::function_ref<ValueId()> right) {
    ir::Builder& builder = context.builder;
    const ValueId decided = builder.truth(decisive);
    if (left == builder.truth(!decisive)) {
        return right();
    }
    if (left == decided) {
        checkRuledOut(context.function.addRegion(), [&] { right(); });
        return decided;
    }
    return builder.branch(
        decisive ? builder.invert(left) : left, [&] { return Values{right()}; }, [&] { return Values{decided}; })[0];
}

Value Evaluator::evaluateBinary(const ast::Binary& node) {
    if (node.op == BinaryOperator::And || node.op == BinaryOperator::Or) {
        return scalar(context, shortCircuit(evaluateCondition(node.left), node.op == BinaryOperator::Or,
                                            [&] { return evaluateCondition(node.right); }));
    }
    const Tensor left = evaluateTensor(node.left, "an operand");
    const Tensor right = evaluateTensor(node.right, "an operand");
    const At at(context, node.operatorSpan, {file()[node.left].span, file()[node.right].span});
    if (node.op == BinaryOperator::MatrixMultiply) {
        context.stages.noteBuiltin(node.operatorSpan, "product");
        return matrixProduct(context, left, right);
    }
    return applyBinary(context, node.op, left, right);
}

Tensor Evaluator::compareFrom(const ast::Comparison& node, size_t link, const Tensor& left, Span leftSpan) {
    const auto& [op, operatorSpan, rightExpression] = node.links[link];
    const Span rightSpan = file()[rightExpression].span;
    const Tensor right = evaluateTensor(rightExpression, "an operand");
    const At at(context, operatorSpan, {leftSpan, rightSpan});
    Tensor holds = applyBinary(context, op, left, right);
    if (node.links.size() > 1 && holds.rank() > 0) {
        context.fail("only comparisons of scalars can be chained", "for arrays write (a < b) & (b < c)");
    }
    if (link + 1 == node.links.size()) {
        return holds;
    }
    return scalar(
        context, shortCircuit(holds.value, false, [&] { return compareFrom(node, link + 1, right, rightSpan).value; }));
}

namespace {

/// The arm that a constant condition chooses, in the type that it has in common with the other.
Value chooseConstantly(Context& context, const Value& chosen, const Value& other) {
    const auto* tuple = chosen.as<Tuple>();
    if (tuple != nullptr && other.as<Tuple>() != nullptr && other.as<Tuple>()->size() == tuple->size()) {
        Tuple items;
        for (size_t item = 0; item < tuple->size(); ++item) {
            items.push_back(chooseConstantly(context, (*tuple)[item], (*other.as<Tuple>())[item]));
        }
        return items;
    }
    const auto* tensor = chosen.as<Tensor>();
    if (tensor != nullptr && other.as<Tensor>() != nullptr && other.as<Tensor>()->rank() == tensor->rank()) {
        return cast(context, *tensor, commonKind(context, std::array{*tensor, *other.as<Tensor>()}));
    }
    const auto isFunction = [](const Value& value) {
        return value.as<Callee>() != nullptr || value.as<Builtin>() != nullptr;
    };
    if (tensor != nullptr || tuple != nullptr ||
        (chosen.index() != other.index() && !(isFunction(chosen) && isFunction(other)))) {
        context.fail(fmt::format("the arms of this conditional do not match: one is {} and another is {}",
                                 context.describe(chosen), context.describe(other)));
    }
    return chosen;
}

} // namespace

Value Evaluator::evaluateConditional(const ast::Conditional& node) {
    ir::Builder& builder = context.builder;
    const ValueId condition = evaluateCondition(node.condition);
    if (context.function.isConstant(condition)) {
        const bool holds = condition == builder.truth(true);
        const Value chosen = evaluate(holds ? node.whenTrue : node.whenFalse);
        Value other = chosen;
        checkRuledOut(context.function.addRegion(), [&] { other = evaluate(holds ? node.whenFalse : node.whenTrue); });
        return chooseConstantly(context, chosen, other);
    }
    const ir::RegionId holder = context.function.addRegion();
    std::vector<Arm> arms;
    builder.within(holder, [&] {
        const ir::Op& branch = context.function[builder.openBranch(condition)];
        for (const ast::ExprId expression : {node.whenTrue, node.whenFalse}) {
            builder.region = branch.regions[arms.size()];
            Value value = evaluate(expression);
            arms.push_back({builder.region, std::move(value), file()[expression].span});
        }
    });
    return joinArms(context, holder, arms, "the arms of this conditional");
}

Subscript Evaluator::evaluateSubscript(ast::ExprId item) {
    const auto& [span, node] = file()[item];
    const At at(context, span);
    if (std::holds_alternative<ast::None>(node)) {
        return {Subscript::Form::NewAxis, span};
    }
    if (std::holds_alternative<ast::Ellipsis>(node)) {
        return {Subscript::Form::Ellipsis, span};
    }
    if (const auto* slice = std::get_if<ast::Slice>(&node)) {
        const auto bound = [&](ast::ExprId part) {
            return part ? expectBound(context, evaluate(part), "a bound of a slice") : ValueId{};
        };
        return {.span = span, .start = bound(slice->start), .stop = bound(slice->stop), .step = bound(slice->step)};
    }
    const Tensor index = evaluateTensor(item, "an index");
    if (index.rank() > 0 && !ir::isInexact(index.element())) {
        return {index.element() == Element::Bool ? Subscript::Form::Mask : Subscript::Form::Gather, span, index};
    }
    expectInteger(context, index, "an index");
    return {Subscript::Form::Index, span, index};
}

Value Evaluator::evaluateIndex(const ast::Index& node) {
    const Value base = locateWindow(node.base);
    if (const auto* type = base.as<TypeValue>(); type != nullptr && type->shape.empty()) {
        limitRank(context, node.items.size());
        TypeValue array = *type;
        for (const ast::ExprId item : node.items) {
            array.shape.push_back(evaluateExtent(item));
        }
        return array;
    }
    if (const auto* tuple = base.as<Tuple>()) {
        if (node.items.size() != 1) {
            context.fail("a tuple takes one index");
        }
        const auto size = static_cast<int64_t>(tuple->size());
        const int64_t index = expectConstant(context, evaluate(node.items[0]), "the index of a tuple");
        if (index < -size || index >= size) {
            context.fail(fmt::format("there is no item {} in a tuple of {}", index, size));
        }
        return (*tuple)[index < 0 ? index + size : index];
    }
    const Tensor& array = expectTensor(context, base, "what is indexed");
    std::vector<Subscript> items;
    items.reserve(node.items.size());
    for (const ast::ExprId item : node.items) {
        items.push_back(evaluateSubscript(item));
    }
    const std::string text = nameInChecks(context.sources, file()[node.base]);
    if (std::ranges::any_of(items, [](const Subscript& item) { return item.index.rank() > 0; })) {
        return select(context, array, items, text);
    }
    return subscript(context, array, items, text);
}

Value Evaluator::evaluateMember(const ast::Member& node) {
    const Tensor base = expectTensor(context, locateWindow(node.base), fmt::format("what has a '.{}'", node.name.text));
    const std::string& name = node.name.text;
    if (name == "T") {
        return reverseAxes(base);
    }
    if (name == "dtype") {
        return TypeValue{base.element()};
    }
    if (name == "size") {
        ValueId size = context.builder.index(1);
        for (const ValueId extent : base.shape()) {
            size = context.builder.multiply(size, extent);
        }
        return scalar(context, size);
    }
    if (name == "shape") {
        Tuple extents;
        for (const ValueId extent : base.shape()) {
            extents.emplace_back(scalar(context, extent));
        }
        return extents;
    }
    context.failAt(node.name.span, fmt::format("{} has no '.{}'", context.describe(base), name), adviseOnMember(name));
}

} // namespace arrayc::check
