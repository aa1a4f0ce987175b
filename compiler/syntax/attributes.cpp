#include "syntax/attributes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/StringRef.h>

#include <algorithm>

namespace arrayc::syntax {
namespace {

bool isFloatingPointMode(const ast::Expr& argument) {
    const auto* name = std::get_if<ast::Name>(&argument.node);
    return name != nullptr && (name->text == "strict" || name->text == "fast");
}

bool isAlignment(const ast::Expr& argument) {
    const auto* literal = std::get_if<ast::IntegerLiteral>(&argument.node);
    return literal != nullptr && literal->value.isPowerOf2() && literal->value.isIntN(31);
}

bool isAnything(const ast::Expr& /*argument*/) {
    return true;
}

struct Rule {
    std::string_view name;
    AttributePlace place;
    /// Null if the attribute takes no argument; otherwise it takes one.
    bool (*accepts)(const ast::Expr&) = nullptr;
    std::string_view takes = "no argument";
    std::string_view needs;
    std::string_view excludes;
};

constexpr Rule rules[] = {
    {.name = "fp",
     .place = AttributePlace::Export,
     .accepts = isFloatingPointMode,
     .takes = "'strict' or 'fast', as in @fp(strict)"},
    {.name = "ufunc", .place = AttributePlace::Export},
    {.name = "identity",
     .place = AttributePlace::Export,
     .accepts = isAnything,
     .takes = "one value, as in @identity(0)",
     .needs = "ufunc"},
    {.name = "strided", .place = AttributePlace::ExportedArray},
    {.name = "colmajor", .place = AttributePlace::ExportedArray, .excludes = "strided"},
    {.name = "align",
     .place = AttributePlace::ExportedArray,
     .accepts = isAlignment,
     .takes = "a number of bytes that is a power of two, as in @align(64)"},
    {.name = "unchecked", .place = AttributePlace::Parfor},
};

std::string_view describe(AttributePlace place) {
    if (place == AttributePlace::Export) {
        return "'export fn'";
    }
    return place == AttributePlace::Parfor ? "'parfor'" : "an array parameter of an export";
}

std::string adviseOnUnknown(llvm::StringRef name, AttributePlace place) {
    constexpr unsigned likelyTypos = 2;
    std::vector<std::string_view> allowed;
    for (const Rule& rule : rules) {
        if (name.edit_distance(rule.name, true, likelyTypos) <=
            std::min<size_t>(likelyTypos, (rule.name.size() - 1) / 2)) {
            return fmt::format("did you mean '@{}'?", rule.name);
        }
        if (rule.place == place) {
            allowed.push_back(rule.name);
        }
    }
    return allowed.empty() ? "remove it" : fmt::format("here you can write @{}", fmt::join(allowed, ", @"));
}

bool has(std::span<const ast::Attribute> attributes, std::string_view name) {
    return std::ranges::any_of(attributes, [&](const ast::Attribute& other) { return other.name.text == name; });
}

} // namespace

void checkAttributes(std::span<const ast::Attribute> attributes, AttributePlace place, const ast::File& tree,
                     Cursor& cursor) {
    // A longer list must repeat itself, and one error about that is enough.
    attributes = attributes.first(std::min(attributes.size(), std::size(rules) + 1));
    for (size_t index = 0; index < attributes.size(); ++index) {
        const auto& [name, arguments] = attributes[index];
        const Rule* rule = std::ranges::find(rules, name.text, &Rule::name);
        if (rule == std::end(rules)) {
            cursor.report(name.span, fmt::format("unknown attribute '@{}'", name.text),
                          adviseOnUnknown(name.text, place));
        } else if (rule->place != place) {
            cursor.report(name.span, fmt::format("'@{}' can only stand before {}", name.text, describe(rule->place)));
        } else if (has(attributes.first(index), name.text)) {
            cursor.report(name.span, fmt::format("'@{}' is given twice", name.text), "remove one");
        } else if (rule->accepts == nullptr ? !arguments.empty()
                                            : arguments.size() != 1 || !rule->accepts(tree[arguments[0]])) {
            cursor.report(arguments.empty() ? name.span : tree[arguments.back()].span,
                          fmt::format("'@{}' takes {}", name.text, rule->takes));
        } else if (!rule->needs.empty() && !has(attributes, rule->needs)) {
            cursor.report(name.span, fmt::format("'@{}' has no meaning without '@{}'", name.text, rule->needs),
                          fmt::format("add '@{}'", rule->needs));
        } else if (has(attributes, rule->excludes)) {
            cursor.report(name.span, fmt::format("'@{}' cannot be combined with '@{}'", name.text, rule->excludes),
                          "keep one of the two");
        }
    }
}

} // namespace arrayc::syntax
