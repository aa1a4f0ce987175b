// Declarations, assignments and updates.

#include "analysis/effects.h"
#include "check/evaluator.h"
#include "check/operators.h"

namespace arrayc::check {

using ast::BinaryOperator;
using ir::Reducer;

namespace {

std::optional<Reducer> reducerOf(BinaryOperator op) {
    static const std::map<BinaryOperator, Reducer> reducers = {
        {BinaryOperator::Add, Reducer::Add},           {BinaryOperator::Subtract, Reducer::Add},
        {BinaryOperator::Multiply, Reducer::Multiply}, {BinaryOperator::BitAnd, Reducer::And},
        {BinaryOperator::BitOr, Reducer::Or},          {BinaryOperator::BitXor, Reducer::Xor}};
    return reducers.contains(op) ? std::optional(reducers.at(op)) : std::nullopt;
}

/// What the reducer of an update combines with the target.
Tensor termOf(Context& context, BinaryOperator op, const Tensor& operand, Kind kind) {
    const Tensor term = cast(context, operand, kind);
    return op == BinaryOperator::Subtract ? applyUnary(context, ast::UnaryOperator::Negate, term) : term;
}

const Tuple& takeApart(Context& context, const Value& value, size_t count) {
    if (value.as<Tuple>() == nullptr || value.as<Tuple>()->size() != count) {
        context.fail(fmt::format("cannot take {} apart into {} values", context.describe(value), count));
    }
    return *value.as<Tuple>();
}

} // namespace

std::vector<Value> Evaluator::unpack(const Value& value, size_t count) {
    return count == 1 ? Tuple(1, value) : takeApart(context, value, count);
}

Value Evaluator::makeVariable(const Value& value, const std::string& name) {
    if (const auto* tuple = value.as<Tuple>()) {
        Tuple variables;
        for (const Value& item : *tuple) {
            variables.push_back(makeVariable(item, name));
        }
        return variables;
    }
    const Tensor initial = atRunTime(context, expectTensor(context, value, "the value of a 'var'"));
    Tensor variable = whole(context, context.builder.allocate(initial.element(), initial.shape(), name));
    variable.variable = true;
    write(context, variable, initial);
    return variable;
}

void Evaluator::runDeclare(const ast::Declare& node) {
    const size_t start = context.function[context.builder.region].ops.size();
    std::vector<Value> values = unpack(evaluate(node.value), node.targets.size());
    const At at(context, file()[node.value].span);
    for (size_t position = 0; position < values.size(); ++position) {
        const auto& [name, declared] = node.targets[position];
        Value& value = values[position];
        if (value.as<Nothing>() != nullptr) {
            context.fail("this call returns nothing");
        }
        value = nameDeclared(value, name.text, start);
        if (declared) {
            const TypeValue type = resolveType(*declared);
            const std::string role = fmt::format("'{}'", name.text);
            Tensor tensor = expectTensor(context, value, role);
            if (tensor.rank() == 0) {
                const ValueId element = convertImplicitly(context, tensor, type.element, role).value;
                tensor = tabulate(context, type.shape, false, [&](const Values&) { return element; });
            }
            value = conform(context, tensor, type, role);
        }
    }
    for (size_t position = 0; position < values.size(); ++position) {
        const ast::Identifier& name = node.targets[position].name;
        trace(name.span, "=", values[position]);
        if (node.isVariable) {
            bind(name, makeVariable(values[position], name.text), "");
        } else {
            bind(name, values[position], "declared with 'let'");
        }
    }
}

const std::string* Evaluator::rootName(ast::ExprId expression) const {
    const auto& node = file()[expression].node;
    if (const auto* index = std::get_if<ast::Index>(&node)) {
        return rootName(index->base);
    }
    if (const auto* member = std::get_if<ast::Member>(&node)) {
        return rootName(member->base);
    }
    const auto* name = std::get_if<ast::Name>(&node);
    return name != nullptr ? &name->text : nullptr;
}

Value Evaluator::locateTarget(ast::ExprId target) {
    const At at(context, file()[target].span);
    // The parser allows only targets that start from a name.
    const std::string* name = rootName(target);
    const Binding* binding = findBinding(*name);
    if (binding == nullptr) {
        const bool isConstant = frame->unit->names->constants.contains(*name);
        context.fail(
            fmt::format("cannot assign to '{}', which is {}", *name, isConstant ? "a constant" : "not a variable"),
            isConstant ? "" : fmt::format("declare it first: let {0} = ..., or var {0} = ...", *name));
    }
    if (!binding->role.empty()) {
        const bool mayBeInout = binding->role == "a parameter" && binding->value.as<Tensor>() != nullptr &&
                                binding->value.as<Tensor>()->rank() > 0;
        context.fail(fmt::format("cannot assign to '{}', which is {}", *name, binding->role),
                     mayBeInout ? "mark it 'inout', or work on a copy in a 'var'" : "use a 'var'");
    }
    return locate(target);
}

void Evaluator::assign(const Value& target, const Value& value, std::string_view name) {
    if (const auto* tuple = target.as<Tuple>()) {
        // A tuple of one also takes its item alone.
        const Tuple items =
            value.as<Tuple>() != nullptr ? takeApart(context, value, tuple->size()) : unpack(value, tuple->size());
        for (size_t item = 0; item < items.size(); ++item) {
            assign((*tuple)[item], items[item], name);
        }
        return;
    }
    const auto* selection = target.as<Selection>();
    const auto* place = selection != nullptr ? &selection->base : target.as<Tensor>();
    if (place == nullptr || !place->variable) {
        context.fail(fmt::format("this part of '{}' cannot be assigned to", name));
    }
    const Tensor& source = expectTensor(context, value, "what is assigned");
    if (place->element() == Element::I64 && ir::isFloat(source.element()) && coversArray(context, *place) &&
        place->rank() == 0) {
        context.fail(fmt::format("cannot convert {} to i64 for '{}'", context.describe(source), name),
                     fmt::format("to keep the fraction, declare it as in var {}: {} = 0; to drop it, write i64(...)",
                                 name, ir::nameOf(source.element())));
    }
    const Tensor converted = convertImplicitly(context, source, place->element(), fmt::format("'{}'", name));
    if (selection != nullptr) {
        write(context, *selection, converted);
    } else {
        write(context, *place, converted);
    }
}

void Evaluator::runAssign(const ast::Assign& node) {
    if (node.op) {
        runUpdate(node, *node.op);
        return;
    }
    if (runExtremeUpdate(node)) {
        return;
    }
    const std::vector<Value> values = unpack(evaluate(node.value), node.targets.size());
    for (size_t position = 0; position < values.size(); ++position) {
        const ast::ExprId target = node.targets[position];
        if (context.sources.text(file()[target].span) != "_") {
            const Value place = locateTarget(target);
            const At at(context, file()[target].span);
            context.stages.nameValue(values[position], wishFor(*rootName(target), false));
            assign(place, values[position], *rootName(target));
            traceAssignment(target, place, "=", values[position]);
        }
    }
}

/// The arrays that were there before this position in the current region, and have been written since.
ir::ValueSet Evaluator::writtenSince(size_t position) const {
    const ir::Function& function = context.function;
    ir::ValueSet written;
    ir::ValueSet fresh;
    for (const ir::OpId op : std::span(function[context.builder.region].ops).subspan(position)) {
        written.merge(analysis::effectsOf(function, op).writes);
        fresh.insert(function[op].results.begin(), function[op].results.end());
    }
    std::erase_if(written, [&](ValueId array) { return fresh.contains(array); });
    return written;
}

// An update with an operator that reductions can have becomes an `Accumulate`, which does not count as a read.
void Evaluator::runUpdate(const ast::Assign& node, BinaryOperator op) {
    const ast::ExprId target = node.targets.front();
    const Value located = locateTarget(target);
    if (const auto* selection = located.as<Selection>(); selection != nullptr && selection->base.variable) {
        updateSelection(node, op, *selection);
        return;
    }
    const Tensor place =
        expectTensor(context, located.as<Selection>() != nullptr ? read(context, located) : located, "what is updated");
    const At onTarget(context, file()[target].span);
    const Tensor before = read(context, place);
    const size_t start = context.function[context.builder.region].ops.size();
    const Tensor operand = evaluateTensor(node.value, "an operand");
    const bool disturbed = writtenSince(start).contains(place.value);

    const At at(context, node.operatorSpan, {file()[target].span, file()[node.value].span});
    const Tensor result = applyBinary(context, op, before, operand);
    const std::optional<Reducer> reducer = reducerOf(op);
    if (!reducer || disturbed || result.kind != place.kind || !place.variable) {
        context.stages.nameValue(result, wishFor(*rootName(target), false));
        assign(place, result, *rootName(target));
        traceAssignment(target, place, "=", result);
        return;
    }
    const Tensor term = termOf(context, op, operand, place.kind);
    context.stages.nameValue(term, wishFor(*rootName(target), false));
    const At onStore(context, file()[target].span);
    write(context, place, term, *reducer);
    traceAssignment(target, place, fmt::format("{}=", spelling(op)), operand);
}

void Evaluator::updateSelection(const ast::Assign& node, BinaryOperator op, const Selection& place) {
    const ast::ExprId target = node.targets.front();
    const Kind kind = place.base.kind;
    const size_t start = context.function[context.builder.region].ops.size();
    Tensor operand = evaluateTensor(node.value, "an operand");
    if (writtenSince(start).contains(place.base.value)) {
        // The target is the left operand, so the update starts from what it held before the right one ran.
        const At onTarget(context, file()[target].span);
        Value before;
        context.builder.insertAt(start, [&] { before = read(context, place); });
        write(context, place, *before.as<Tensor>());
    }
    const At at(context, node.operatorSpan, {file()[target].span, file()[node.value].span});
    if (operand.exact && operand.rank() > 0) {
        // A shift's count need not fit the type.
        const bool shifts = op == BinaryOperator::ShiftLeft || op == BinaryOperator::ShiftRight;
        operand =
            shifts ? atRunTime(context, operand) : convertImplicitly(context, operand, kind.element, "this update");
    }
    const auto combine = [&](ValueId old, ValueId element) {
        const Tensor result =
            applyBinary(context, op, scalar(kind, old), operand.rank() == 0 ? operand : scalar(operand.kind, element));
        return convertImplicitly(context, result, kind.element, fmt::format("'{}'", *rootName(target))).value;
    };
    const std::optional<Reducer> reducer = reducerOf(op);
    if (!reducer) {
        update(context, place, operand, combine);
        return;
    }
    // This only reports wrong types.
    const auto zeroOf = [&](Element element) { return context.builder.number(ir::Type::scalar(element), 0); };
    context.builder.within(context.function.addRegion(),
                           [&] { combine(zeroOf(kind.element), zeroOf(operand.element())); });
    const Tensor term = termOf(context, op, operand, kind);
    const At onStore(context, file()[target].span);
    write(context, place, term, *reducer);
}

/// Runs `v = min(v, e)` or `v = max(v, e)` as an `Accumulate`. Gives false, having done nothing, for anything else.
bool Evaluator::runExtremeUpdate(const ast::Assign& node) {
    const auto* call = std::get_if<ast::Call>(&file()[node.value].node);
    if (node.targets.size() != 1 || call == nullptr || call->arguments.size() < 2 ||
        !call->arguments.back().name.text.empty() || !call->arguments.front().name.text.empty()) {
        return false;
    }
    const auto textOf = [&](ast::ExprId expression) {
        return withoutSpaces(context.sources.text(file()[expression].span));
    };
    const ast::ExprId target = node.targets.front();
    const std::string callee = textOf(call->callee);
    const auto own = std::ranges::find(call->arguments, textOf(target),
                                       [&](const ast::Argument& argument) { return textOf(argument.value); });
    if ((callee != "min" && callee != "max") || own == call->arguments.end()) {
        return false;
    }
    // The name may be bound to anything, another builtin too.
    if (const Value named = lookUp(callee); named.as<Builtin>() == nullptr || named.as<Builtin>()->name != callee) {
        return false;
    }
    const size_t start = context.function[context.builder.region].ops.size();
    const Arguments arguments = evaluateArguments(callee, *call);
    const Value result = builtins().at(callee)(context, arguments);
    const Value located = locateTarget(target);
    const At at(context, file()[target].span);
    const auto* selection = located.as<Selection>();
    const auto* place = selection != nullptr ? &selection->base : located.as<Tensor>();
    std::vector<Tensor> others = arguments.tensors(context);
    others.erase(others.begin() + (own - call->arguments.begin()));
    // Of repeated indices the last wins, which is the same as a reduction only if they all meet one value.
    const bool lastWins =
        selection != nullptr && std::ranges::any_of(others, [](const Tensor& other) { return other.rank() > 0; });
    if (place == nullptr || !place->variable || result.as<Tensor>()->kind != place->kind || lastWins ||
        !writtenSince(start).empty()) {
        assign(located, result, *rootName(target));
        traceAssignment(target, located, "=", result);
        return true;
    }
    const Reducer reducer = callee == "min" ? Reducer::Min : Reducer::Max;
    for (const Tensor& other : others) {
        if (selection != nullptr) {
            write(context, *selection, cast(context, other, place->kind), reducer);
        } else {
            write(context, *place, cast(context, other, place->kind), reducer);
            traceAssignment(target, located, callee + "=", other);
        }
    }
    return true;
}

} // namespace arrayc::check
