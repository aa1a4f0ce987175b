// The parameters of a function: checking their declarations, and binding them, their sizes and their types.

#include "check/evaluator.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace arrayc::check {

using ir::Opcode;

namespace {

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

} // namespace

void Evaluator::checkDeclaration(const ast::Function& function) {
    const At at(context, function.name.span);
    std::set<std::string> names;
    for (const auto& [name, choices] : function.typeParameters) {
        if (!names.insert(name.text).second || ir::elementNamed(name.text)) {
            context.failAt(name.span, fmt::format("there is already a type called '{}'", name.text));
        }
        for (const ast::Identifier& choice : choices) {
            const At onChoice(context, choice.span);
            if (!ir::elementNamed(choice.text)) {
                failUnknown(choice.text, "type");
            }
            if (std::ranges::count(choices, choice.text, &ast::Identifier::text) > 1) {
                context.fail(fmt::format("{} is given twice", choice.text));
            }
        }
    }
    for (const ast::Parameter& parameter : function.parameters) {
        if (!names.insert(parameter.name.text).second && parameter.name.text != "_") {
            context.failAt(parameter.name.span, fmt::format("two parameters are called '{}'", parameter.name.text));
        }
        if (parameter.inout && parameter.type && !isArrayParameter(parameter)) {
            context.failAt(parameter.name.span,
                           fmt::format("'{}' is a scalar, and only an array can be inout", parameter.name.text),
                           "return the new value, or use an array of one element");
        }
    }
    if (function.linkage == ast::Linkage::Extern) {
        checkExtern(function);
    }
}

void Evaluator::checkExtern(const ast::Function& function) {
    const auto checkType = [&](const std::optional<ast::Type>& type, Span span) {
        if (!type || !type->dimensions.empty() || ir::isComplex(resolveElement(type->element))) {
            context.failAt(type ? type->span : span,
                           "the parameters and the result of an extern function must be real scalars, with types",
                           "write it as in extern fn j0(x: f64) -> f64");
        }
    };
    if (!function.typeParameters.empty()) {
        context.fail("an extern function cannot have type parameters");
    }
    for (const ast::Parameter& parameter : function.parameters) {
        checkType(parameter.type, parameter.name.span);
    }
    if (function.results.size() != 1) {
        context.fail("an extern function must have one result",
                     "it is taken to have no effects, so without one it would never be called");
    }
    checkType(function.results[0].type, function.name.span);
}

// A type parameter takes the type in which its arguments meet, or else the first choice that they convert to.
void Evaluator::bindTypes(const ast::Function& function, const std::vector<Arguments::Item>& arguments) {
    for (const auto& [name, choices] : function.typeParameters) {
        std::vector<Tensor> given;
        for (size_t position = 0; position < arguments.size(); ++position) {
            const std::optional<ast::Type>& type = function.parameters[position].type;
            if (type && context.sources.text(file()[type->element].span) == name.text) {
                const At at(context, arguments[position].span);
                given.push_back(expectTensor(context, arguments[position].value, "this argument"));
            }
        }
        if (given.empty()) {
            context.fail(fmt::format("the type '{}' of '{}' cannot be worked out from the arguments", name.text,
                                     function.name.text));
        }
        const Kind common = commonKind(context, given);
        std::optional<Element> chosen;
        for (const ast::Identifier& choice : choices) {
            const Element element = ir::elementNamed(choice.text).value_or(Element::I64);
            if (element == common.element || (!chosen && promote(common, {element}) == Kind{element})) {
                chosen = element;
            }
        }
        if (!chosen) {
            context
                .report(context.builder.span, fmt::format("the type '{}' of '{}' cannot be {}", name.text,
                                                          function.name.text, ir::nameOf(common.element)))
                .note("these are its choices", join(choices.front().span, choices.back().span));
            throw Abandon{};
        }
        bind(name, TypeValue{*chosen}, "a type");
    }
}

std::vector<ast::Identifier> Evaluator::sizesOf(const ast::Function& function) {
    std::vector<ast::Identifier> sizes;
    const auto add = [&](const std::string& name, Span span) {
        const auto isNamed = [&](const ast::Parameter& parameter) { return parameter.name.text == name; };
        const auto parameter = std::ranges::find_if(function.parameters, isNamed);
        const bool isCaptured = frame->captures && std::ranges::count(*frame->captures, name, &Binding::name) > 0;
        if (parameter != function.parameters.end() && isArrayParameter(*parameter)) {
            context.failAt(span, fmt::format("the array '{}' cannot be part of a parameter's dimension", name),
                           "name its size, as in x: f64[n]");
        }
        if (parameter != function.parameters.end() || isCaptured || frame->unit->names->constants.contains(name) ||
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
                if (function.linkage == ast::Linkage::Extern && tensor.rank() > 0) {
                    context.fail(fmt::format("the extern function '{}' takes scalars, not {}", function.name.text,
                                             context.describe(tensor)),
                                 fmt::format("apply it to each element with map({}, ...)", function.name.text));
                }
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

} // namespace arrayc::check
