#include "syntax/queries.h"

#include "support/overloaded.h"

#include <ranges>
#include <set>

namespace arrayc::ast {
namespace {

void visitScoped(const File& file, const std::vector<Range>& ranges, std::initializer_list<ExprId> inner,
                 NameVisitor visit) {
    std::set<std::string> bound;
    const auto unlessBound = [&](const std::string& name, Span span) {
        if (!bound.contains(name)) {
            visit(name, span);
        }
    };
    for (const Range& range : ranges) {
        for (const ExprId part : {range.low, range.high, range.step}) {
            forEachName(file, part, unlessBound);
        }
        bound.insert(range.variable.text);
    }
    for (const ExprId part : inner) {
        forEachName(file, part, unlessBound);
    }
}

Exits exitsOfLoop(const File& file, const Block& body, bool endless) {
    const Exits inner = exitsOf(file, body);
    return {.fallsThrough = !endless || inner.breaks, .returns = inner.returns};
}

} // namespace

void forEachName(const File& file, ExprId expression, NameVisitor visit) {
    if (!expression) {
        return;
    }
    const auto each = [&](const std::vector<ExprId>& parts) {
        for (const ExprId part : parts) {
            forEachName(file, part, visit);
        }
    };
    std::visit(Overloaded{
                   [&](const Name& name) { visit(name.text, file[expression].span); },
                   [&](const Slice& slice) { each({slice.start, slice.stop, slice.step}); },
                   [&](const Unary& unary) { each({unary.operand}); },
                   [&](const Binary& binary) { each({binary.left, binary.right}); },
                   [&](const Comparison& comparison) {
                       each({comparison.first});
                       for (const Comparison::Link& link : comparison.links) {
                           each({link.right});
                       }
                   },
                   [&](const Conditional& choice) { each({choice.whenTrue, choice.condition, choice.whenFalse}); },
                   [&](const Call& call) {
                       if (!std::holds_alternative<Name>(file[call.callee].node)) {
                           each({call.callee});
                       }
                       for (const Argument& argument : call.arguments) {
                           each({argument.value});
                       }
                   },
                   [&](const Index& index) {
                       each({index.base});
                       each(index.items);
                   },
                   [&](const Member& member) { each({member.base}); },
                   [&](const Lambda&) { forEachNameWithin(file, expression, visit); },
                   [&](const Tuple& tuple) { each(tuple.items); },
                   [&](const ArrayLiteral& literal) { each(literal.items); },
                   [&](const Comprehension& node) { visitScoped(file, node.ranges, {node.element}, visit); },
                   [&](const Generator& node) { visitScoped(file, node.ranges, {node.filter, node.element}, visit); },
                   [](const auto&) {},
               },
               file[expression].node);
}

// The parser adds an expression to the file just after all that are written inside it.
void forEachNameWithin(const File& file, ExprId expression, NameVisitor visit) {
    const Span whole = file[expression].span;
    for (const Expr& inner : std::span(file.expressions).first(expression.index) | std::views::reverse) {
        if (inner.span.begin < whole.begin) {
            return;
        }
        if (const auto* name = std::get_if<Name>(&inner.node)) {
            visit(name->text, inner.span);
        }
    }
}

Exits exitsOf(const File& file, StmtId statement) {
    return std::visit(Overloaded{
                          [](const Break&) { return Exits{.fallsThrough = false, .breaks = true}; },
                          [](const Continue&) { return Exits{.fallsThrough = false, .continues = true}; },
                          [](const Return&) { return Exits{.fallsThrough = false, .returns = true}; },
                          [&](const For& loop) { return exitsOfLoop(file, loop.body, false); },
                          [&](const While& loop) {
                              const auto* literal = std::get_if<BoolLiteral>(&file[loop.condition].node);
                              return exitsOfLoop(file, loop.body, literal != nullptr && literal->value);
                          },
                          [&](const If& choice) {
                              const Exits a = exitsOf(file, choice.then);
                              const Exits b = exitsOf(file, choice.otherwise);
                              return Exits{a.fallsThrough || b.fallsThrough, a.breaks || b.breaks,
                                           a.continues || b.continues, a.returns || b.returns};
                          },
                          [](const auto&) { return Exits{}; },
                      },
                      file[statement].node);
}

Exits exitsOf(const File& file, std::span<const StmtId> block) {
    Exits all;
    for (const StmtId statement : block) {
        if (all.fallsThrough) {
            const Exits one = exitsOf(file, statement);
            all = {one.fallsThrough, all.breaks || one.breaks, all.continues || one.continues,
                   all.returns || one.returns};
        }
    }
    return all;
}

} // namespace arrayc::ast
