#include "syntax/attributes.h"
#include "syntax/descent.h"
#include "syntax/hints.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/StringRef.h>

#include <algorithm>

namespace arrayc::syntax {
namespace {

using Kind = TokenKind;

constexpr std::string_view parameterForm = "a parameter is written 'x: f32', 'x: f32[n]' or 'inout x: f32[n]'";

std::string commentAbove(const Sources& sources, const Token& first) {
    if (!first.startsLine) {
        return "";
    }
    std::vector<std::string_view> lines;
    for (Span line = sources.lineOf(first.span); line.begin > 0;) {
        line = sources.lineOf({line.file, line.begin - 1, line.begin - 1});
        llvm::StringRef text = llvm::StringRef(sources.text(line)).trim();
        if (!text.consume_front("#")) {
            break;
        }
        text.consume_front(" ");
        lines.emplace_back(text);
    }
    std::ranges::reverse(lines);
    return fmt::format("{}", fmt::join(lines, "\n"));
}

} // namespace

/// Whether the next tokens start a declaration, and could not start a statement.
bool Parser::atDeclaration() const {
    bool nameFollows = cursor.peek(1).kind == Kind::Name;
    if (cursor.at(Kind::At)) {
        return nameFollows && cursor.text(cursor.peek(1)) != "unchecked" &&
               sources.lineOf(cursor.peek().span).begin == cursor.peek().span.begin;
    }
    return cursor.at(Kind::Export) || cursor.at(Kind::Extern) || cursor.at(Kind::Import) || cursor.at(Kind::Const) ||
           (nameFollows && (cursor.at(Kind::Fn) || cursor.atWord("schedule")));
}

void Parser::declaration() {
    std::string comment = commentAbove(sources, cursor.peek());
    std::vector<ast::Attribute> found = attributes();
    if (!found.empty() && comment.empty()) {
        comment = commentAbove(sources, cursor.peek());
    }
    checkAttributes(found, cursor.at(Kind::Export) ? AttributePlace::Export : AttributePlace::Other, tree, cursor);
    if (cursor.at(Kind::Import)) {
        import();
    } else if (cursor.at(Kind::Const)) {
        constant();
    } else if (cursor.atWord("schedule")) {
        schedule();
    } else if (cursor.at(Kind::Fn) || cursor.at(Kind::Export) || cursor.at(Kind::Extern)) {
        function(std::move(found), std::move(comment));
    } else {
        failNotDeclaration();
    }
}

void Parser::failNotDeclaration() {
    if (cursor.at(Kind::CloseBrace)) {
        cursor.fail(cursor.peek().span, "this '}' closes nothing", "remove it, or add the '{' that opens it");
    }
    std::string_view help = hintForLeadingWord(cursor.text(cursor.peek()));
    if (cursor.at(Kind::Let) || cursor.at(Kind::Var) || cursor.peek(1).kind == Kind::Assign) {
        help = "outside a function, a value is named with 'const NAME = value'";
    } else if (help.empty() || cursor.atWord("print")) {
        help = "a file holds 'fn', 'export fn', 'const', 'import' and 'schedule'; statements go inside a function";
    }
    cursor.failExpected("a declaration", std::string(help));
}

void Parser::import() {
    cursor.take();
    if (!cursor.at(Kind::String)) {
        cursor.failExpected("a file name in double quotes", R"(write 'import "filters.arr"'; builtins need no import)");
    }
    Span span = cursor.peek().span;
    tree.imports.push_back({string(), span});
}

void Parser::constant() {
    cursor.take();
    ast::Identifier name = cursor.expectName("the name of a constant");
    cursor.expect(Kind::Assign, "a constant is written 'const NAME = 1.5', or with a type, 'const NAME = f32(1.5)'");
    ast::ExprId value = expressionList();
    tree.constants.push_back({std::move(name), value});
}

void Parser::schedule() {
    cursor.take();
    ast::Schedule node{.function = cursor.expectName("the name of a function")};
    braced([&] { node.lines.push_back(scheduleLine()); });
    tree.schedules.push_back(std::move(node));
}

ast::Schedule::Line Parser::scheduleLine() {
    ast::Schedule::Line line{.stage = cursor.expectName("the name of a stage")};
    if (cursor.at(Kind::OpenParenthesis)) {
        cursor.fail(line.stage.span, fmt::format("'{}' needs a stage to apply to", line.stage.text),
                    fmt::format("write the name of a 'let' before it, as in 'out.{}(...)'", line.stage.text));
    }
    do {
        cursor.expect(Kind::Dot, "a line of a schedule is written 'stage.directive(...)'");
        ast::Identifier name = cursor.expectName("the name of a directive");
        line.directives.push_back({std::move(name), positionalArguments()});
    } while (cursor.at(Kind::Dot));
    return line;
}

void Parser::function(std::vector<ast::Attribute> attributes, std::string comment) {
    ast::Function node{.comment = std::move(comment), .attributes = std::move(attributes)};
    if (cursor.accept(Kind::Export)) {
        node.linkage = ast::Linkage::Export;
    } else if (cursor.accept(Kind::Extern)) {
        node.linkage = ast::Linkage::Extern;
    }
    cursor.expect(Kind::Fn, fmt::format("'{0}' applies to functions: '{0} fn name(x: f64) -> f64'",
                                        cursor.text(cursor.previous())));
    node.name = cursor.expectName("the name of a function");
    if (cursor.at(Kind::Less)) {
        node.typeParameters = typeParameters();
    }
    size_t slot = tree.functions.size();
    tree.functions.push_back(node);
    signatureAndBody(node);
    tree.functions[slot] = std::move(node);
}

ast::ExprId Parser::lambda() {
    Span start = cursor.take().span;
    ast::Function node{.linkage = ast::Linkage::Lambda, .name = {.span = start}};
    ast::FunctionId slot{static_cast<uint32_t>(tree.functions.size())};
    tree.functions.push_back(node);
    signatureAndBody(node);
    tree.functions[slot.index] = std::move(node);
    return addExpression(start, ast::Lambda{slot});
}

/// The body may hold lambdas, which go into `tree.functions`; so `function` must not live there yet.
void Parser::signatureAndBody(ast::Function& function) {
    list(Kind::OpenParenthesis, [&](size_t) { function.parameters.push_back(parameter(function.linkage)); });
    if (cursor.accept(Kind::Arrow)) {
        function.results = results();
    }
    if (function.linkage == ast::Linkage::Extern) {
        if (cursor.at(Kind::OpenBrace) || cursor.at(Kind::FatArrow)) {
            cursor.fail(cursor.peek().span, "an 'extern' function has no body",
                        "to make a function that C can call, write 'export fn'");
        }
    } else if (cursor.accept(Kind::FatArrow)) {
        Span start = cursor.peek().span;
        if (cursor.at(Kind::OpenBrace) || cursor.at(Kind::Return)) {
            cursor.failExpected("an expression", "write either '=> value' or '{ return value }'");
        }
        ast::ExprId value = function.linkage == ast::Linkage::Lambda ? expression() : expressionList();
        function.body = {addStatement(cursor.since(start), ast::Return{value})};
    } else if (cursor.at(Kind::OpenBrace)) {
        function.body = block();
    } else {
        cursor.failExpected("the function's body",
                            cursor.at(Kind::Comma) ? "several results stand in parentheses: '-> (f32, f32)'"
                                                   : "write 'fn name(x: f32) -> f32 { ... }' or 'fn name(x) => value'");
    }
}

std::vector<ast::TypeParameter> Parser::typeParameters() {
    const std::string form = "a type parameter lists its choices: '<T: f32 | f64>'";
    std::vector<ast::TypeParameter> all;
    cursor.take();
    do {
        ast::TypeParameter node{.name = cursor.expectName("the name of a type parameter")};
        cursor.expect(Kind::Colon, form);
        do {
            node.choices.push_back(cursor.expectName("a type"));
        } while (cursor.accept(Kind::Bar));
        all.push_back(std::move(node));
    } while (cursor.accept(Kind::Comma) && !cursor.at(Kind::Greater));
    cursor.expect(Kind::Greater, form);
    return all;
}

ast::Parameter Parser::parameter(ast::Linkage linkage) {
    ast::Parameter node{.attributes = attributes(), .inout = cursor.accept(Kind::Inout)};
    if (cursor.at(Kind::Const) || cursor.at(Kind::Var) || cursor.at(Kind::Star)) {
        cursor.failExpected("the name of a parameter", std::string(parameterForm));
    }
    if (node.inout && cursor.at(Kind::At)) {
        cursor.failExpected("the name of a parameter", "attributes go before 'inout'");
    }
    node.name = cursor.expectName("the name of a parameter");
    if (cursor.at(Kind::Name) || cursor.at(Kind::Star) || cursor.at(Kind::OpenBracket)) {
        cursor.failExpected("':'", std::string(parameterForm));
    }
    if (cursor.accept(Kind::Colon)) {
        node.type = type();
    }
    if (cursor.at(Kind::Assign)) {
        cursor.fail(cursor.peek().span, "a parameter cannot have a default value", "pass the value at each call");
    }
    bool isExportedArray = linkage == ast::Linkage::Export && node.type && !node.type->dimensions.empty();
    checkAttributes(node.attributes, isExportedArray ? AttributePlace::ExportedArray : AttributePlace::Other, tree,
                    cursor);
    return node;
}

std::vector<ast::Result> Parser::results() {
    if (!cursor.at(Kind::OpenParenthesis)) {
        return {{.type = type(true)}};
    }
    Span start = cursor.peek().span;
    std::vector<ast::Result> all;
    list(Kind::OpenParenthesis, [&](size_t) {
        ast::Identifier name;
        if (cursor.peek(1).kind == Kind::Colon) {
            name = cursor.expectName("the name of a result");
            cursor.take();
        }
        all.push_back({std::move(name), type(true)});
    });
    if (all.empty()) {
        cursor.fail(cursor.since(start), "there is no result between these parentheses",
                    "a function that returns nothing has no '->'");
    }
    return all;
}

ast::Type Parser::type(bool isResult) {
    Span start = cursor.peek().span;
    if (!cursor.at(Kind::Name)) {
        cursor.failExpected("a type", cursor.at(Kind::Inout) ? std::string(parameterForm)
                                                             : "a type is written 'f32' or 'f32[n, m]'");
    }
    ast::Type node{.element = primary()};
    while (cursor.accept(Kind::Dot)) {
        node.element = addExpression(start, ast::Member{node.element, cursor.expectName("the name of a property")});
    }
    if (cursor.at(Kind::OpenBracket)) {
        list(Kind::OpenBracket, [&](size_t before) { node.dimensions.push_back(dimension(isResult && before == 0)); });
        if (node.dimensions.empty()) {
            cursor.fail(cursor.since(start), "an array type needs a size for each axis",
                        "name the size, as in 'f32[n]'");
        }
    }
    if (cursor.at(Kind::OpenBracket) || cursor.at(Kind::Star)) {
        cursor.fail(cursor.peek().span, "an array type lists all its sizes in one pair of brackets",
                    "write 'f32[n]' or 'f32[n, m]'");
    }
    node.span = cursor.since(start);
    return node;
}

ast::Dimension Parser::dimension(bool mayBeBounded) {
    ast::Dimension node;
    if (cursor.at(Kind::Colon) || cursor.at(Kind::Ellipsis) || cursor.at(Kind::Star)) {
        cursor.failExpected("a size", "give each axis a name or a number, as in 'f32[n, 3]'");
    }
    if (cursor.at(Kind::Name) && cursor.peek(1).kind == Kind::LessEqual) {
        node.length = cursor.expectName("a name");
        if (!mayBeBounded) {
            cursor.fail(cursor.peek().span, "only the first dimension of a result can be 'k <= bound'",
                        "give this axis an exact size");
        }
        cursor.take();
    }
    node.extent = expression();
    return node;
}

std::vector<ast::Attribute> Parser::attributes() {
    std::vector<ast::Attribute> all;
    while (cursor.accept(Kind::At)) {
        ast::Attribute node{.name = cursor.expectName("the name of an attribute")};
        if (cursor.at(Kind::OpenParenthesis)) {
            node.arguments = positionalArguments();
        }
        all.push_back(std::move(node));
        cursor.accept(Kind::Newline);
    }
    return all;
}

} // namespace arrayc::syntax
