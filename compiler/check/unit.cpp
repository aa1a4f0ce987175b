#include "check/unit.h"

#include "prelude/prelude.h"
#include "support/overloaded.h"
#include "syntax/parser.h"

#include <fmt/format.h>

#include <ranges>
#include <set>

namespace arrayc::check {
namespace {

using NameVisitor = std::function<void(const std::string&, Span)>;

void visitScoped(const ast::File& file, const std::vector<ast::Range>& ranges, std::initializer_list<ast::ExprId> inner,
                 const NameVisitor& visit) {
    std::set<std::string> bound;
    const NameVisitor unlessBound = [&](const std::string& name, Span span) {
        if (!bound.contains(name)) {
            visit(name, span);
        }
    };
    for (const ast::Range& range : ranges) {
        for (const ast::ExprId part : {range.low, range.high, range.step}) {
            forEachName(file, part, unlessBound);
        }
        bound.insert(range.variable.text);
    }
    for (const ast::ExprId part : inner) {
        forEachName(file, part, unlessBound);
    }
}

/// Nowhere if the name is not declared.
Span placeOf(const Unit::Names& names, const std::string& name) {
    if (names.functions.contains(name)) {
        return names.functions.at(name).node->name.span;
    }
    return names.constants.contains(name) ? names.constants.at(name).node->name.span : Span{};
}

Exits exitsOfLoop(const ast::File& file, const ast::Block& body, bool endless) {
    const Exits inner = exitsOf(file, body);
    return {.fallsThrough = !endless || inner.breaks, .returns = inner.returns};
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

void forEachName(const ast::File& file, ast::ExprId expression, const NameVisitor& visit) {
    if (!expression) {
        return;
    }
    const auto each = [&](const std::vector<ast::ExprId>& parts) {
        for (const ast::ExprId part : parts) {
            forEachName(file, part, visit);
        }
    };
    std::visit(
        Overloaded{
            [&](const ast::Name& name) { visit(name.text, file[expression].span); },
            [&](const ast::Slice& slice) { each({slice.start, slice.stop, slice.step}); },
            [&](const ast::Unary& unary) { each({unary.operand}); },
            [&](const ast::Binary& binary) { each({binary.left, binary.right}); },
            [&](const ast::Comparison& comparison) {
                each({comparison.first});
                for (const ast::Comparison::Link& link : comparison.links) {
                    each({link.right});
                }
            },
            [&](const ast::Conditional& choice) { each({choice.whenTrue, choice.condition, choice.whenFalse}); },
            [&](const ast::Call& call) {
                if (!std::holds_alternative<ast::Name>(file[call.callee].node)) {
                    each({call.callee});
                }
                for (const ast::Argument& argument : call.arguments) {
                    each({argument.value});
                }
            },
            [&](const ast::Index& index) {
                each({index.base});
                each(index.items);
            },
            [&](const ast::Member& member) { each({member.base}); },
            [&](const ast::Lambda&) { forEachNameWithin(file, expression, visit); },
            [&](const ast::Tuple& tuple) { each(tuple.items); },
            [&](const ast::ArrayLiteral& literal) { each(literal.items); },
            [&](const ast::Comprehension& node) { visitScoped(file, node.ranges, {node.element}, visit); },
            [&](const ast::Generator& node) { visitScoped(file, node.ranges, {node.filter, node.element}, visit); },
            [](const auto&) {},
        },
        file[expression].node);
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

// The parser adds an expression to the file just after all that are written inside it.
void forEachNameWithin(const ast::File& file, ast::ExprId expression, const NameVisitor& visit) {
    const Span whole = file[expression].span;
    for (const ast::Expr& inner : std::span(file.expressions).first(expression.index) | std::views::reverse) {
        if (inner.span.begin < whole.begin) {
            return;
        }
        if (const auto* name = std::get_if<ast::Name>(&inner.node)) {
            visit(name->text, inner.span);
        }
    }
}

Exits exitsOf(const ast::File& file, ast::StmtId statement) {
    return std::visit(Overloaded{
                          [](const ast::Break&) { return Exits{.fallsThrough = false, .breaks = true}; },
                          [](const ast::Continue&) { return Exits{.fallsThrough = false, .continues = true}; },
                          [](const ast::Return&) { return Exits{.fallsThrough = false, .returns = true}; },
                          [&](const ast::For& loop) { return exitsOfLoop(file, loop.body, false); },
                          [&](const ast::While& loop) {
                              const auto* literal = std::get_if<ast::BoolLiteral>(&file[loop.condition].node);
                              return exitsOfLoop(file, loop.body, literal != nullptr && literal->value);
                          },
                          [&](const ast::If& choice) {
                              const Exits a = exitsOf(file, choice.then);
                              const Exits b = exitsOf(file, choice.otherwise);
                              return Exits{a.fallsThrough || b.fallsThrough, a.breaks || b.breaks,
                                           a.continues || b.continues, a.returns || b.returns};
                          },
                          [](const auto&) { return Exits{}; },
                      },
                      file[statement].node);
}

Exits exitsOf(const ast::File& file, std::span<const ast::StmtId> block) {
    Exits all;
    for (const ast::StmtId statement : block) {
        if (all.fallsThrough) {
            const Exits one = exitsOf(file, statement);
            all = {one.fallsThrough, all.breaks || one.breaks, all.continues || one.continues,
                   all.returns || one.returns};
        }
    }
    return all;
}

} // namespace arrayc::check
