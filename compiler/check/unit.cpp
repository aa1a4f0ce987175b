#include "check/unit.h"

#include "prelude/prelude.h"
#include "syntax/parser.h"

#include <fmt/format.h>

namespace arrayc::check {
namespace {

/// Nowhere if the name is not declared.
Span placeOf(const Unit::Names& names, const std::string& name) {
    if (names.functions.contains(name)) {
        return names.functions.at(name).node->name.span;
    }
    return names.constants.contains(name) ? names.constants.at(name).node->name.span : Span{};
}

} // namespace

void declareNames(const Unit& unit, Diagnostics& diagnostics) {
    Unit::Names& names = *unit.names;
    const auto isFree = [&](const ast::Identifier& name) {
        const Span other = placeOf(names, name.text);
        if (!other.file) {
            return true;
        }
        diagnostics.error(std::max(name.span, other), fmt::format("'{}' is declared twice", name.text))
            .note("the other declaration is here", std::min(name.span, other));
        return false;
    };
    for (const ast::Constant& constant : unit.file->constants) {
        if (isFree(constant.name)) {
            names.constants[constant.name.text] = {&unit, &constant};
        }
    }
    for (const ast::Function& function : unit.file->functions) {
        if (function.linkage != ast::Linkage::Lambda && isFree(function.name)) {
            names.functions[function.name.text] = {&unit, &function};
        }
    }
}

void importNames(Unit::Names& names, std::span<const Unit::Names* const> imports) {
    const Unit::Names own = names;
    const auto add = [&](auto& table, const auto& imported) {
        for (const auto& [name, declared] : imported) {
            const Span earlier = placeOf(names, name);
            if (!earlier.file) {
                table[name] = declared;
            } else if (earlier != declared.node->name.span && earlier != placeOf(own, name)) {
                names.ambiguous[name] = {earlier, declared.node->name.span};
            }
        }
    };
    for (const Unit::Names* imported : imports) {
        add(names.functions, imported->functions);
        add(names.constants, imported->constants);
    }
}

Unit::Declared<ast::Function> Prelude::find(const std::string& name) {
    if (units.empty()) {
        for (const auto& [path, text] : prelude::files()) {
            files.push_back(syntax::parse(
                sources, sources.add(std::string(prelude::folder).append(path), std::string(text)), diagnostics));
            declareNames(units.emplace_back(Unit{&files.back(), &names, true}), diagnostics);
        }
    }
    return names.functions.contains(name) ? names.functions.at(name) : Unit::Declared<ast::Function>{};
}

} // namespace arrayc::check
