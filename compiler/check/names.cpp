// Names, constants and types.

#include "check/evaluator.h"

#include <llvm/ADT/StringRef.h>

#include <cmath>
#include <numbers>
#include <ranges>

namespace arrayc::check {
namespace {

/// What people who come from NumPy or C write, and what it is called here.
const std::map<std::string_view, std::string_view> foreignNames = {{"float32", "f32"},
                                                                   {"float64", "f64"},
                                                                   {"float", "f64"},
                                                                   {"double", "f64"},
                                                                   {"int", "i64"},
                                                                   {"int8", "i8"},
                                                                   {"int16", "i16"},
                                                                   {"int32", "i32"},
                                                                   {"int64", "i64"},
                                                                   {"uint8", "u8"},
                                                                   {"uint16", "u16"},
                                                                   {"uint32", "u32"},
                                                                   {"uint64", "u64"},
                                                                   {"maximum", "max"},
                                                                   {"minimum", "min"},
                                                                   {"arcsin", "asin"},
                                                                   {"arccos", "acos"},
                                                                   {"arctan", "atan"},
                                                                   {"arctan2", "atan2"},
                                                                   {"dot", "@"},
                                                                   {"matmul", "@"},
                                                                   {"pow", "**"},
                                                                   {"power", "**"},
                                                                   {"fabs", "abs"},
                                                                   {"True", "true"},
                                                                   {"False", "false"},
                                                                   {"None", "none"},
                                                                   {"empty", "zeros"},
                                                                   {"rint", "round"},
                                                                   {"complex64", "c64"},
                                                                   {"complex128", "c128"},
                                                                   {"concatenate", "concat"},
                                                                   {"absolute", "abs"},
                                                                   {"amax", "max"},
                                                                   {"amin", "min"},
                                                                   {"conjugate", "conj"},
                                                                   {"flatnonzero", "nonzero"},
                                                                   {"average", "mean"},
                                                                   {"mod", "%"},
                                                                   {"rand", "uniform"},
                                                                   {"randn", "normal"},
                                                                   {"identity", "eye"},
                                                                   {"newaxis", "none"}};

/// The same, where the way to write it is not one word.
const std::map<std::string_view, std::string_view> foreignIdioms = {
    {"np", "builtins need no prefix: write sum(x) for np.sum(x)"},
    {"numpy", "builtins need no prefix: write sum(x) for np.sum(x)"},
    {"math", "builtins need no prefix: write sum(x) for np.sum(x)"},
    {"range", "a loop runs over 0..n, and arange(n) is an array"},
    {"array", "an array is written [1, 2, 3]"},
    {"astype", "a type converts: f32(x)"},
    {"copy", "arrays are values, so var y = x is a copy"},
    {"ravel", "write reshape(x, -1)"},
    {"flatten", "write reshape(x, -1)"},
    {"zeros_like", "write zeros(x.dtype[n])"}};

const std::map<std::string_view, double> namedFloats = {{"pi", std::numbers::pi}, {"inf", INFINITY}, {"nan", NAN}};

} // namespace

std::string adviseOnMember(const std::string& name) {
    if (foreignIdioms.contains(name)) {
        return std::string(foreignIdioms.at(name));
    }
    const std::string builtin(foreignNames.contains(name) ? foreignNames.at(name) : name);
    if (builtin == "@") {
        return "write x @ y";
    }
    return builtins().contains(builtin) ? fmt::format("write {}(x)", builtin)
                                        : "there are .shape, .size, .dtype and .T";
}

void Evaluator::bind(const ast::Identifier& name, Value value, std::string_view role) {
    if (const auto* tensor = value.as<Tensor>(); tensor != nullptr && !tensor->variable) {
        if (tensor->rank() == 0) {
            context.name(tensor->value, name.text);
        } else if (std::string& text = context.function[context.function[tensor->value].definition].text;
                   text.empty()) {
            text = name.text;
        }
    }
    // Nothing can name `_`, but the arguments of an extern function are found by their position.
    if (name.text != "_" || (frame->function != nullptr && frame->function->linkage == ast::Linkage::Extern)) {
        frame->bindings.push_back({name.text, std::move(value), role});
    }
}

const Binding* Evaluator::findBinding(std::string_view name) const {
    for (const Binding& binding : frame->bindings | std::views::reverse) {
        if (binding.name == name) {
            return &binding;
        }
    }
    if (frame->captures) {
        const auto captured = std::ranges::find(*frame->captures, name, &Binding::name);
        return captured != frame->captures->end() ? &*captured : nullptr;
    }
    return nullptr;
}

Value Evaluator::lookUp(const std::string& name) {
    const Unit::Names& names = *frame->unit->names;
    if (const Binding* binding = findBinding(name)) {
        return binding->value;
    }
    if (const auto found = names.ambiguous.find(name); found != names.ambiguous.end()) {
        context.report(context.builder.span, fmt::format("two imported files declare '{}'", name))
            .note("one is here", found->second[0])
            .note("the other is here", found->second[1])
            .help("rename one of them, or declare your own in this file");
        throw Abandon{};
    }
    if (const auto found = names.constants.find(name); found != names.constants.end()) {
        return constantValue(*found->second.unit, *found->second.node);
    }
    if (const auto found = names.functions.find(name); found != names.functions.end()) {
        return Callee{found->second.unit, found->second.node};
    }
    if (const std::optional<Element> element = ir::elementNamed(name)) {
        return TypeValue{*element};
    }
    if (namedFloats.contains(name)) {
        return scalar({Element::F64, true},
                      context.builder.number(ir::Type::scalar(Element::F64), namedFloats.at(name)));
    }
    if (builtins().contains(name) && (frame->unit->isPrelude || !isPreludeOnly(name))) {
        return Builtin{name};
    }
    failUnknown(name, "name");
}

void Evaluator::failUnknown(const std::string& name, std::string_view what) {
    std::string closest;
    unsigned leastDistance = 1 + static_cast<unsigned>(name.size()) / 3;
    const auto consider = [&](const std::string& candidate) {
        const unsigned distance = llvm::StringRef(name).edit_distance_insensitive(candidate, true, leastDistance);
        if (distance < leastDistance && candidate != name && !isPreludeOnly(candidate)) {
            closest = candidate;
            leastDistance = distance;
        }
    };
    std::ranges::for_each(frame->bindings, consider, &Binding::name);
    std::ranges::for_each(frame->unit->names->constants, [&](const auto& entry) { consider(entry.first); });
    std::ranges::for_each(frame->unit->names->functions, [&](const auto& entry) { consider(entry.first); });
    std::ranges::for_each(builtins(), [&](const auto& entry) { consider(entry.first); });
    closest = foreignNames.contains(name) ? foreignNames.at(name) : closest;
    const std::string help = foreignIdioms.contains(name) ? std::string(foreignIdioms.at(name))
                             : closest.empty()            ? ""
                                                          : fmt::format("did you mean '{}'?", closest);
    context.fail(fmt::format("unknown {} '{}'", what, name), help);
}

Value Evaluator::constantValue(const Unit& unit, const ast::Constant& constant) {
    const auto [entry, isNew] = constants.try_emplace(&constant);
    std::optional<Value>& known = entry->second;
    if (!isNew && !known) {
        context.fail(fmt::format("the constant '{}' is defined in terms of itself", constant.name.text));
    }
    if (known) {
        return *known;
    }
    Frame own = {.unit = &unit};
    const ir::RegionId scratch = context.function.addRegion();
    const llvm::SaveAndRestore inFrame(frame, &own);
    const llvm::SaveAndRestore inRegion(context.builder.region, scratch);
    const llvm::SaveAndRestore noCalls(context.callSites, {});
    const llvm::SaveAndRestore noStack(callStack, {});
    const llvm::SaveAndRestore reachable(context.unreachable, false);
    Value value = Poison{};
    try {
        value = evaluate(constant.value);
        context.stages.nameValue(value, {constant.name.text});
        context.stages.nameStatement(scratch, 0, {constant.name.text});
        bind(constant.name, value, "a constant");
    } catch (const Abandon&) {
        value = Poison{};
    }
    context.builder.within(context.prologue, [&] { context.builder.splice(scratch); });
    known = value;
    return value;
}

Element Evaluator::resolveElement(ast::ExprId expression) {
    const At at(context, file()[expression].span);
    const auto* name = std::get_if<ast::Name>(&file()[expression].node);
    if (name != nullptr) {
        if (const std::optional<Element> element = ir::elementNamed(name->text)) {
            return *element;
        }
        if (findBinding(name->text) == nullptr && !frame->unit->names->constants.contains(name->text)) {
            failUnknown(name->text, "type");
        }
    }
    const Value value = evaluate(expression);
    if (value.as<TypeValue>() == nullptr || !value.as<TypeValue>()->shape.empty()) {
        context.fail(fmt::format("expected an element type such as f64, not {}", context.describe(value)));
    }
    return value.as<TypeValue>()->element;
}

ValueId Evaluator::evaluateExtent(ast::ExprId expression) {
    const At at(context, file()[expression].span);
    return context.extentFrom(expectBound(context, evaluate(expression), "a dimension"));
}

TypeValue Evaluator::resolveType(const ast::Type& type) {
    const At at(context, type.span);
    TypeValue resolved = {resolveElement(type.element)};
    limitRank(context, type.dimensions.size());
    for (const ast::Dimension& dimension : type.dimensions) {
        resolved.bounded = resolved.bounded || !dimension.length.text.empty();
        resolved.shape.push_back(evaluateExtent(dimension.extent));
    }
    return resolved;
}

} // namespace arrayc::check
