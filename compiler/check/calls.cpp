// Calls. Each is specialised, by running the callee's body with the arguments bound.

#include "check/evaluator.h"

namespace arrayc::check {

using ir::Opcode;

namespace {

/// The most operations that one export may have once its calls are inlined.
constexpr size_t maximumOperations = 1'000'000;
constexpr size_t maximumCallDepth = 1000;

/// The name and the literal of a dimension such as `n` or `n + 1`.
std::optional<std::pair<std::string, int64_t>> sizePlusLiteral(const ast::File& file, ast::ExprId dimension) {
    if (const auto* name = std::get_if<ast::Name>(&file[dimension].node)) {
        return std::pair(name->text, 0);
    }
    const auto* sum = std::get_if<ast::Binary>(&file[dimension].node);
    if (sum == nullptr || sum->op != ast::BinaryOperator::Add) {
        return std::nullopt;
    }
    for (const auto& [first, second] : {std::pair(sum->left, sum->right), std::pair(sum->right, sum->left)}) {
        const auto* name = std::get_if<ast::Name>(&file[first].node);
        const auto* literal = std::get_if<ast::IntegerLiteral>(&file[second].node);
        if (name != nullptr && literal != nullptr) {
            return std::pair(name->text, literal->value.getLimitedValue(ir::maximumExtent));
        }
    }
    return std::nullopt;
}

struct SizeSource {
    size_t parameter;
    size_t axis;
    int64_t offset;
};

/// The first dimension from which a size can be read.
std::optional<SizeSource> sourceOfSize(const ast::File& file, const ast::Function& function, const std::string& size) {
    for (size_t parameter = 0; parameter < function.parameters.size(); ++parameter) {
        const std::optional<ast::Type>& type = function.parameters[parameter].type;
        for (size_t axis = 0; type && axis < type->dimensions.size(); ++axis) {
            const auto parts = sizePlusLiteral(file, type->dimensions[axis].extent);
            if (parts && parts->first == size) {
                return SizeSource{parameter, axis, parts->second};
            }
        }
    }
    return std::nullopt;
}

bool isArrayParameter(const ast::Parameter& parameter) {
    return parameter.type && !parameter.type->dimensions.empty();
}

/// Gives the axes of a typed function's result the extents that its caller knows them by.
Value withShapes(Value value, std::span<const TypeValue> types) {
    if (auto* tuple = std::get_if<Tuple>(&value); tuple != nullptr && !types.empty()) {
        for (size_t item = 0; item < tuple->size(); ++item) {
            (*tuple)[item] = withShapes((*tuple)[item], types.subspan(item, 1));
        }
    } else if (auto* tensor = std::get_if<Tensor>(&value); tensor != nullptr && !types.empty()) {
        for (size_t axis = 0; axis < tensor->rank(); ++axis) {
            tensor->axes[axis].extent = types[0].shape[axis];
        }
    }
    return value;
}

} // namespace

Value Evaluator::evaluateCall(const ast::Call& node) {
    const Value callee = evaluate(node.callee);
    if (const auto* function = callee.as<Callee>()) {
        return callFunction(*function, node);
    }
    if (const auto* builtin = callee.as<Builtin>()) {
        return builtins().at(builtin->name)(context, evaluateArguments(builtin->name, node));
    }
    const auto* type = callee.as<TypeValue>();
    if (type == nullptr || !type->shape.empty()) {
        context.failAt(file()[node.callee].span, fmt::format("cannot call {}", context.describe(callee)));
    }
    const Arguments arguments = evaluateArguments(std::string(ir::nameOf(type->element)), node);
    arguments.expect(context, 1, 1);
    return cast(context, arguments.tensor(context, 0), {type->element});
}

Arguments Evaluator::evaluateArguments(std::string callee, const ast::Call& node) {
    Arguments arguments = {.callee = std::move(callee)};
    for (const auto& [name, expression] : node.arguments) {
        const Span span = file()[expression].span;
        if (const auto* generator = std::get_if<ast::Generator>(&file()[expression].node)) {
            arguments.generator = [this, generator](Nest& nest) { return generate(*generator, nest); };
        } else if (name.text.empty()) {
            arguments.positional.push_back({evaluate(expression), span});
        } else if (!arguments.named.try_emplace(name.text, evaluate(expression), span).second) {
            context.failAt(name.span, fmt::format("'{}' is given twice", name.text));
        }
    }
    return arguments;
}

std::vector<Arguments::Item> Evaluator::passArguments(Callee callee, const ast::Call& node) {
    const ast::Function& function = *callee.function;
    const size_t count = function.parameters.size();
    if (node.arguments.size() != count) {
        context
            .report(context.builder.span, fmt::format("'{}' takes {} argument{}, not {}", function.name.text, count,
                                                      count == 1 ? "" : "s", node.arguments.size()))
            .note("it is declared here", function.name.span);
        throw Abandon{};
    }
    std::vector<Arguments::Item> arguments;
    for (const auto& [name, expression] : node.arguments) {
        const ast::Parameter& parameter = function.parameters[arguments.size()];
        const At at(context, file()[expression].span);
        if (!name.text.empty()) {
            context.failAt(name.span,
                           fmt::format("the arguments of '{}' go by position, not by name", function.name.text));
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

void Evaluator::checkDeclaration(const ast::Function& function) {
    const At at(context, function.name.span);
    if (function.linkage == ast::Linkage::Extern) {
        context.refuse("extern functions");
    }
    if (!function.typeParameters.empty()) {
        context.refuse("type parameters");
    }
    std::vector<ast::Attribute> attributes = function.attributes;
    std::set<std::string> names;
    for (const ast::Parameter& parameter : function.parameters) {
        attributes.insert(attributes.end(), parameter.attributes.begin(), parameter.attributes.end());
        if (!names.insert(parameter.name.text).second && parameter.name.text != "_") {
            context.failAt(parameter.name.span, fmt::format("two parameters are called '{}'", parameter.name.text));
        }
        if (parameter.inout && parameter.type && !isArrayParameter(parameter)) {
            context.failAt(parameter.name.span,
                           fmt::format("'{}' is a scalar, and only an array can be inout", parameter.name.text),
                           "return the new value, or use an array of one element");
        }
    }
    if (!attributes.empty()) {
        const At attribute(context, attributes.front().name.span);
        context.refuse(fmt::format("'@{}'", attributes.front().name.text));
    }
}

std::vector<ast::Identifier> Evaluator::sizesOf(const ast::Function& function) {
    std::vector<ast::Identifier> sizes;
    const auto add = [&](const std::string& name, Span span) {
        const auto isNamed = [&](const ast::Parameter& parameter) { return parameter.name.text == name; };
        const auto parameter = std::ranges::find_if(function.parameters, isNamed);
        if (parameter != function.parameters.end() && isArrayParameter(*parameter)) {
            context.failAt(span, fmt::format("the array '{}' cannot be part of a parameter's dimension", name),
                           "name its size, as in x: f64[n]");
        }
        if (parameter != function.parameters.end() || frame->unit->names->constants.contains(name) ||
            std::ranges::count(sizes, name, &ast::Identifier::text) > 0) {
            return;
        }
        if (!sourceOfSize(file(), function, name)) {
            context.failAt(
                span, fmt::format("the size '{}' cannot be worked out from the arguments", name),
                fmt::format("make it a dimension, alone or plus a literal, or add the parameter {}: i64", name));
        }
        sizes.push_back({name, span});
    };
    for (const ast::Parameter& parameter : function.parameters) {
        for (size_t axis = 0; parameter.type && axis < parameter.type->dimensions.size(); ++axis) {
            forEachName(file(), parameter.type->dimensions[axis].extent, add);
        }
    }
    return sizes;
}

void Evaluator::bindSizes(const ast::Function& function, const std::vector<Arguments::Item>& arguments) {
    ir::Builder& builder = context.builder;
    for (const ast::Identifier& size : sizesOf(function)) {
        const auto [parameter, axis, offset] = sourceOfSize(file(), function, size.text).value_or(SizeSource{});
        const At at(context, arguments[parameter].span);
        const Tensor& array = expectTensor(context, arguments[parameter].value, "this argument");
        // An argument of the wrong rank is reported with its whole type, later.
        ValueId extent = axis < array.rank() ? array.axes[axis].extent : builder.index(offset);
        if (offset > 0) {
            context.check(
                builder.apply(Opcode::LessEqual, {builder.index(offset), extent}), ir::Status::Shape,
                fmt::format("axis {} of this argument has the extent %d, which is less than {}", axis, offset),
                {extent});
            extent = context.extentFrom(builder.subtract(extent, builder.index(offset)));
        }
        bind(size, scalar(context, extent), "a size");
    }
}

void Evaluator::bindParameters(const ast::Function& function, const std::vector<Arguments::Item>& arguments) {
    // Dimensions may use the scalars.
    for (const bool arrays : {false, true}) {
        for (size_t position = 0; position < arguments.size(); ++position) {
            const ast::Parameter& parameter = function.parameters[position];
            if (isArrayParameter(parameter) != arrays) {
                continue;
            }
            Value value = arguments[position].value;
            if (parameter.type) {
                const TypeValue type = resolveType(*parameter.type);
                const At at(context, arguments[position].span);
                const Tensor tensor = expectTensor(context, value, "this argument");
                const std::string role = fmt::format("the parameter '{}'", parameter.name.text);
                if (parameter.inout && tensor.element() != type.element) {
                    context.fail(fmt::format("{} is inout, so it needs {} exactly, not {}", role,
                                             ir::nameOf(type.element), ir::nameOf(tensor.element())));
                }
                value = conform(context, tensor, type, role);
            }
            bind(parameter.name, value, parameter.inout ? "" : "a parameter");
        }
    }
}

/// Makes sizes and typed parameters opaque, so that the body means the same for every argument.
void Evaluator::hideConstants() {
    const ast::Function& function = *frame->function;
    for (Binding& binding : frame->bindings) {
        auto* tensor = std::get_if<Tensor>(&binding.value);
        const auto isUntyped = [&](const ast::Parameter& parameter) {
            return parameter.name.text == binding.name && !parameter.type;
        };
        if (tensor != nullptr && tensor->rank() == 0 && std::ranges::none_of(function.parameters, isUntyped)) {
            tensor->value = context.builder.apply(Opcode::Opaque, {tensor->value});
            context.name(tensor->value, binding.name);
        }
    }
    for (const ast::Parameter& parameter : function.parameters) {
        const auto binding = std::ranges::find(frame->bindings, parameter.name.text, &Binding::name);
        if (parameter.type && binding != frame->bindings.end()) {
            binding->value = withShapes(binding->value, std::array{resolveType(*parameter.type)});
        }
    }
}

Value Evaluator::callFunction(Callee callee, const ast::Call& node) {
    const ast::Function& function = *callee.function;
    if (std::ranges::count(callStack, &function) > 0) {
        context.fail(fmt::format("'{}' calls itself, and recursion is not allowed", function.name.text), "use a loop");
    }
    if (callStack.size() >= maximumCallDepth || context.function.opCount() + calls++ > maximumOperations) {
        const Span outermost = context.callSites.empty() ? context.builder.span : context.callSites.front();
        const llvm::SaveAndRestore noNotes(context.callSites, {});
        context.failAt(outermost,
                       fmt::format("this call expands to too much: the limits are {} nested calls and {} operations",
                                   maximumCallDepth, maximumOperations));
    }
    const std::vector<Arguments::Item> arguments = passArguments(callee, node);
    Frame own = {.unit = callee.unit, .function = &function};
    const llvm::SaveAndRestore inFrame(frame, &own);
    checkDeclaration(function);
    bindSizes(function, arguments);
    bindParameters(function, arguments);
    std::vector<TypeValue> outside;
    outside.reserve(function.results.size());
    for (const ast::Result& result : function.results) {
        outside.push_back(resolveType(result.type));
    }
    hideConstants();

    std::vector<Span> sites = context.callSites;
    if (std::ranges::any_of(function.parameters, [](const ast::Parameter& parameter) { return !parameter.type; })) {
        sites.push_back(context.builder.span);
    }
    const llvm::SaveAndRestore inCall(context.callSites, sites);
    return withShapes(runBody(), outside);
}

Value Evaluator::runBody() {
    const ast::Function& function = *frame->function;
    visited.insert(&function);
    std::vector<const ast::Function*> deeper = callStack;
    deeper.push_back(&function);
    const llvm::SaveAndRestore inStack(callStack, deeper);
    for (const ast::Result& result : function.results) {
        frame->results.push_back(resolveType(result.type));
    }
    ir::Builder& builder = context.builder;
    const ir::RegionId holder = context.function.addRegion();
    builder.within(holder, [&] {
        frame->returned = newFlag();
        runBlock(function.body);
    });
    const std::vector<Arm>& returns = frame->returns;
    const bool givesValue = !frame->results.empty() || std::ranges::any_of(returns, [](const Arm& arm) {
        return arm.value.as<Nothing>() == nullptr;
    });
    if (givesValue && exitsOf(file(), function.body).fallsThrough) {
        context.failAt(function.name.span,
                       fmt::format("'{}' can reach its end without returning a value", function.name.text));
    }
    if (frame->poisoned) {
        throw Abandon{};
    }
    if (givesValue && returns.empty()) {
        context.failAt(function.name.span, fmt::format("'{}' never returns", function.name.text));
    }
    if (!givesValue || (returns.size() == 1 && returns[0].region == holder)) {
        builder.splice(holder);
        return givesValue ? returns[0].value : Nothing{};
    }
    return joinArms(context, holder, returns, "the values that are returned");
}

} // namespace arrayc::check
