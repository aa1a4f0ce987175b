// What `@ufunc` and `@identity` ask of an export.

#include "check/evaluator.h"

#include <cmath>

namespace arrayc::check {
namespace {

const ast::Attribute* findAttribute(const std::vector<ast::Attribute>& attributes, std::string_view name) {
    const auto found = std::ranges::find_if(attributes, [&](const auto& each) { return each.name.text == name; });
    return found == attributes.end() ? nullptr : &*found;
}

/// The same number has the same text in every type that holds it exactly.
std::string numberOf(const ir::Function& function, ValueId constant) {
    if (const std::optional<double> number = function.floatOf(constant)) {
        return *number == 0 && std::signbit(*number) ? "-0.0" : fmt::to_string(*number);
    }
    const int64_t whole = function.integerOf(constant).value_or(0);
    return ir::isSigned(function.elementOf(constant)) ? fmt::to_string(whole)
                                                      : fmt::to_string(static_cast<uint64_t>(whole));
}

} // namespace

std::vector<std::string> Evaluator::coreOf(const ast::Type& type, const ast::Function& function) {
    const std::vector<ast::Identifier> sizes = sizesOf(function);
    std::vector<std::string> core;
    for (const auto& [length, extent] : type.dimensions) {
        const auto* name = std::get_if<ast::Name>(&file()[extent].node);
        const bool isSize = name != nullptr && std::ranges::count(sizes, name->text, &ast::Identifier::text) > 0;
        const int64_t fixed = isSize ? 0 : context.function.integerOf(evaluateExtent(extent)).value_or(0);
        if (!length.text.empty() || (!isSize && fixed <= 0)) {
            context.failAt(file()[extent].span, "a dimension of a ufunc must be a size alone, or a positive constant",
                           "a signature of NumPy can say no more; without @ufunc this is a plain function");
        }
        core.push_back(isSize ? name->text : fmt::to_string(fixed));
    }
    if (core.size() == ir::maximumRank) {
        context.failAt(type.span, fmt::format("an array of a ufunc can have at most {} axes", ir::maximumRank - 1));
    }
    return core;
}

std::string Evaluator::identityOf(const ast::Attribute& attribute, const ir::Ufunc& ufunc,
                                  const ast::Function& function) {
    const At at(context, file()[attribute.arguments[0]].span);
    if (function.parameters.size() != 2 || function.results.size() != 1 || !ufunc.isElementwise()) {
        context.failAt(attribute.name.span, "only a ufunc of two scalars with one scalar result can have an identity");
    }
    const Element element = resolveElement(function.results[0].type.element);
    const Value given = evaluate(attribute.arguments[0]);
    const Tensor value = conform(context, expectTensor(context, given, "the identity"), {element}, "the identity");
    const auto [real, imaginary] = context.builder.parts(value.value);
    if (!context.function.isConstant(real) || context.function[imaginary].bits != 0) {
        context.fail("the identity must be a real constant");
    }
    return numberOf(context.function, real);
}

std::optional<ir::Ufunc> Evaluator::describeUfunc(const ast::Function& function) {
    if (findAttribute(function.attributes, "ufunc") == nullptr) {
        return std::nullopt;
    }
    if (function.parameters.empty() || function.results.empty() ||
        function.parameters.size() + function.results.size() > ir::Ufunc::mostOperands) {
        context.failAt(
            function.name.span,
            fmt::format("a ufunc needs a parameter and a result, and can have {} together", ir::Ufunc::mostOperands));
    }
    ir::Ufunc ufunc;
    std::set<std::string> elements;
    for (const ast::Parameter& parameter : function.parameters) {
        if (parameter.inout || findAttribute(parameter.attributes, "align") != nullptr) {
            context.failAt(parameter.name.span, "a parameter of a ufunc cannot be inout, or have @align",
                           "return a new array, which the caller can direct with out=");
        }
        ufunc.cores.push_back(coreOf(*parameter.type, function));
        elements.emplace(context.sources.text(file()[parameter.type->element].span));
    }
    for (const ast::Result& result : function.results) {
        ufunc.cores.push_back(coreOf(result.type, function));
    }
    for (const ast::TypeParameter& parameter : function.typeParameters) {
        if (!elements.contains(parameter.name.text)) {
            context.failAt(parameter.name.span,
                           fmt::format("NumPy chooses types by the arguments, so '{}' must be that of a parameter",
                                       parameter.name.text));
        }
    }
    if (const ast::Attribute* identity = findAttribute(function.attributes, "identity")) {
        ufunc.identity = identityOf(*identity, ufunc, function);
    }
    return ufunc;
}

} // namespace arrayc::check
