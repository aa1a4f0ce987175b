// Calls. Each is specialised, by running the callee's body with the arguments bound.

#include "check/compiled.h"
#include "check/evaluator.h"

#include <llvm/ADT/ScopeExit.h>

namespace arrayc::check {

using ir::Opcode;

namespace {

/// Fails unless the value is a builtin or an element type.
std::string nameOfBuiltin(Context& context, const Value& callee) {
    if (const auto* builtin = callee.as<Builtin>()) {
        return builtin->name;
    }
    const auto* type = callee.as<TypeValue>();
    if (type == nullptr || !type->shape.empty()) {
        context.fail(fmt::format("cannot call {}", context.describe(callee)));
    }
    return std::string(ir::nameOf(type->element));
}

} // namespace

std::string describeFunction(const ast::Function& function) {
    return function.linkage == ast::Linkage::Lambda ? "this function" : fmt::format("'{}'", function.name.text);
}

std::optional<ir::FloatMode> floatModeOf(const ast::File& file, const ast::Function& function) {
    for (const auto& [name, arguments] : function.attributes) {
        if (name.text == "fp") {
            return std::get<ast::Name>(file[arguments[0]].node).text == "strict" ? ir::FloatMode::Strict
                                                                                 : ir::FloatMode::Fast;
        }
    }
    return std::nullopt;
}

Evaluator::Evaluator(Context& context, std::set<const ast::Function*>& visited) : context(context), visited(visited) {
    context.call = [this](const Value& callee, const Tuple& values) { return apply(callee, values); };
}

Value Evaluator::evaluateCall(const ast::Call& node) {
    const Value callee = evaluate(node.callee);
    if (const auto* function = callee.as<Callee>()) {
        return callFunction(*function, passArguments(*function->function, node));
    }
    std::string name;
    {
        const At at(context, file()[node.callee].span);
        name = nameOfBuiltin(context, callee);
    }
    return callBuiltin(callee, evaluateArguments(std::move(name), node));
}

Value Evaluator::callBuiltin(const Value& callee, const Arguments& arguments) {
    if (const auto* type = callee.as<TypeValue>()) {
        arguments.expect(context, 1, 1);
        return cast(context, arguments.tensor(context, 0), {type->element});
    }
    context.stages.noteBuiltin(context.builder.span, arguments.callee);
    return builtins().at(arguments.callee)(context, arguments);
}

Value Evaluator::apply(const Value& callee, const Tuple& values) {
    Arguments arguments;
    for (const Value& value : values) {
        arguments.positional.push_back({value, context.builder.span});
    }
    const auto* function = callee.as<Callee>();
    if (function == nullptr) {
        arguments.callee = nameOfBuiltin(context, callee);
        return callBuiltin(callee, arguments);
    }
    checkArgumentCount(*function->function, values.size());
    if (std::ranges::any_of(function->function->parameters, &ast::Parameter::inout)) {
        context.fail(fmt::format("{} has an inout parameter, so it cannot be applied to elements",
                                 describeFunction(*function->function)));
    }
    return callFunction(*function, arguments.positional);
}

Arguments Evaluator::evaluateArguments(std::string callee, const ast::Call& node) {
    Arguments arguments = {.callee = std::move(callee)};
    for (const auto& [name, expression] : node.arguments) {
        const Span span = file()[expression].span;
        if (const auto* generator = std::get_if<ast::Generator>(&file()[expression].node)) {
            if (!arguments.positional.empty() && arguments.callee != "reduce") {
                context.failAt(span,
                               fmt::format("'{}' cannot take a generator after other arguments", arguments.callee),
                               "make an array of it: [... for i in 0..n]");
            }
            // The ranges are evaluated here, in their turn and once, however often the builtin runs through them.
            arguments.generator = [this, generator, fixed = evaluateFixedRanges(generator->ranges)](Nest& nest) {
                return generate(*generator, fixed, nest);
            };
        } else if (name.text.empty()) {
            arguments.positional.push_back({evaluate(expression), span});
        } else if (!arguments.named.try_emplace(name.text, evaluate(expression), span).second) {
            context.failAt(name.span, fmt::format("'{}' is given twice", name.text));
        }
    }
    return arguments;
}

void Evaluator::checkArgumentCount(const ast::Function& function, size_t count) {
    if (const size_t wanted = function.parameters.size(); count != wanted) {
        context
            .report(context.builder.span, fmt::format("{} takes {} argument{}, not {}", describeFunction(function),
                                                      wanted, wanted == 1 ? "" : "s", count))
            .note("it is declared here", function.name.span);
        throw Abandon{};
    }
}

std::vector<Arguments::Item> Evaluator::passArguments(const ast::Function& function, const ast::Call& node) {
    checkArgumentCount(function, node.arguments.size());
    std::vector<Arguments::Item> arguments;
    for (const auto& [name, expression] : node.arguments) {
        const ast::Parameter& parameter = function.parameters[arguments.size()];
        const At at(context, file()[expression].span);
        if (!name.text.empty()) {
            context.failAt(name.span,
                           fmt::format("the arguments of {} go by position, not by name", describeFunction(function)));
        }
        const Value value = parameter.inout ? locate(expression) : evaluate(expression);
        const auto* tensor = value.as<Tensor>();
        if (parameter.inout && (tensor == nullptr || !tensor->variable || tensor->rank() == 0)) {
            context.fail(fmt::format("the argument for the inout parameter '{}' must be an array that can be changed",
                                     parameter.name.text),
                         "pass a 'var', an inout parameter, or a slice of one");
        }
        arguments.push_back({value, context.builder.span});
    }
    checkInoutOverlap(function, arguments);
    return arguments;
}

void Evaluator::checkInoutOverlap(const ast::Function& function, const std::vector<Arguments::Item>& arguments) {
    for (size_t second = 0; second < arguments.size(); ++second) {
        for (size_t first = 0; first < second && function.parameters[second].inout; ++first) {
            const auto* a = arguments[first].value.as<Tensor>();
            const auto* b = arguments[second].value.as<Tensor>();
            if (!function.parameters[first].inout || a->value != b->value) {
                continue;
            }
            const At at(context, arguments[second].span, {arguments[first].span});
            const std::string problem =
                fmt::format("two inout arguments overlap in '{}'", context.function.definitionOf(a->value)->text);
            if (coversArray(context, *a) || coversArray(context, *b)) {
                context.fail(problem);
            }
            context.check(context.builder.invert(overlap(context, *a, *b)), ir::Status::Argument, problem);
        }
    }
}

Value Evaluator::callFunction(const Callee& callee, const std::vector<Arguments::Item>& arguments) {
    const ast::Function& function = *callee.function;
    if (!callee.unit->compiled.empty()) {
        return callCompiled(context, callee.unit->compiled[&function - callee.unit->file->functions.data()], arguments);
    }
    Call call = identifyCall(callee, arguments);
    const llvm::SaveAndRestore outermost(context.outermostCall,
                                         context.outermostCall.file ? context.outermostCall : context.builder.span);
    checkNesting(call);
    callStack.push_back(std::move(call));
    const auto leave = llvm::make_scope_exit([&] { callStack.pop_back(); });

    Frame own = {.unit = callee.unit, .function = &function, .captures = callee.captures};
    const llvm::SaveAndRestore inFrame(frame, &own);
    checkDeclaration(function);
    bindTypes(function, arguments);
    bindSizes(function, arguments);
    bindParameters(function, arguments);
    if (function.linkage == ast::Linkage::Extern) {
        return callExtern(function);
    }
    std::vector<TypeValue> outside;
    outside.reserve(function.results.size());
    for (const ast::Result& result : function.results) {
        outside.push_back(resolveType(result.type));
    }
    hideConstants();

    const bool isSpecialised =
        callee.captures || !function.typeParameters.empty() ||
        std::ranges::any_of(function.parameters, [](const ast::Parameter& parameter) { return !parameter.type; });
    const size_t depth = context.callSites.size();
    context.callSites.resize(depth + (isSpecialised || depth > 0 ? 1 : 0), context.builder.span);
    const auto leaveSite = llvm::make_scope_exit([&] { context.callSites.resize(depth); });
    const llvm::SaveAndRestore trusted(context.trusted, callee.unit->isPrelude);
    return withShapes(runBody(), outside);
}

/// The arguments are the frame's only bindings.
Value Evaluator::callExtern(const ast::Function& function) {
    visited.insert(&function);
    ir::Op call = {.code = Opcode::Extern, .operands = {context.builder.truth(true)}, .text = function.name.text};
    for (const Binding& binding : frame->bindings) {
        call.operands.push_back(binding.value.as<Tensor>()->value);
    }
    return scalar(context, context.builder.produce(std::move(call),
                                                   ir::Type::scalar(resolveElement(function.results[0].type.element))));
}

Value Evaluator::runBody() {
    const ast::Function& function = *frame->function;
    visited.insert(&function);
    for (const ast::Result& result : function.results) {
        frame->results.push_back(resolveType(result.type));
    }
    ir::Builder& builder = context.builder;
    const ir::RegionId holder = context.function.addRegion();
    builder.within(holder, [&] {
        frame->returned = newFlag();
        runBlock(function.body);
    });
    if (floatModeOf(file(), function) == ir::FloatMode::Strict) {
        context.keepStrict(holder);
    }
    const std::vector<Arm>& returns = frame->returns;
    const bool givesValue = !frame->results.empty() || std::ranges::any_of(returns, [](const Arm& arm) {
        return arm.value.as<Nothing>() == nullptr;
    });
    if (givesValue && exitsOf(file(), function.body).fallsThrough) {
        context.failAt(function.name.span,
                       fmt::format("{} can reach its end without returning a value", describeFunction(function)));
    }
    if (frame->poisoned) {
        throw Abandon{};
    }
    if (givesValue && returns.empty()) {
        context.failAt(function.name.span, fmt::format("{} never returns", describeFunction(function)));
    }
    if (!givesValue || (returns.size() == 1 && returns[0].region == holder)) {
        builder.splice(holder);
        return givesValue ? returns[0].value : Nothing{};
    }
    return joinArms(context, holder, returns, "the values that are returned");
}

} // namespace arrayc::check
