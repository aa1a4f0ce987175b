#include "syntax/attributes.h"
#include "syntax/descent.h"
#include "syntax/hints.h"
#include "syntax/limits.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace arrayc::syntax {
namespace {

using Kind = TokenKind;
using ast::ExprId;
using ast::StmtId;

size_t indentationAt(const Sources& sources, Span place) {
    return sources.text(sources.lineOf(place)).find_first_not_of(" \t");
}

bool isAssignable(const ast::File& tree, ExprId target) {
    while (const auto* index = std::get_if<ast::Index>(&tree[target].node)) {
        target = index->base;
    }
    return std::holds_alternative<ast::Name>(tree[target].node);
}

} // namespace

ast::Block Parser::block() {
    ast::Block statements;
    braced([&] { statements.push_back(statement()); });
    return statements;
}

/// Parses `{`, items that end as statements do, and `}`. An item with an error is skipped.
void Parser::braced(llvm::function_ref<void()> item) {
    auto level = nest();
    Span opening =
        cursor
            .expect(Kind::OpenBrace, cursor.at(Kind::Colon) ? "a block stands in braces, with no ':'"
                                                            : "a block stands in braces, even if it is one statement")
            .span;
    llvm::SaveAndRestore outsideBrackets(cursor.skipsNewlines, false);
    for (cursor.skipSeparators(); !cursor.accept(Kind::CloseBrace); cursor.skipSeparators()) {
        if (cursor.errorCount() >= maximumErrors) {
            throw Abandoned{};
        }
        if (cursor.at(Kind::End) ||
            (atDeclaration() && indentationAt(sources, cursor.peek().span) == 0 && cursor.peek().startsLine)) {
            // An earlier error may have swallowed the brace.
            if (cursor.errorCount() == errorsBeforeDeclaration) {
                cursor.report(braceClosedTooFarLeft.file ? braceClosedTooFarLeft : opening, "this '{' is never closed",
                              "add '}' where the block ends");
            }
            throw Abandoned{};
        }
        size_t start = cursor.position();
        try {
            item();
            expectStatementEnd();
        } catch (const Abandoned&) {
            skipStatement(start);
        }
    }
    const Token& closing = cursor.previous();
    if (!braceClosedTooFarLeft.file && closing.startsLine &&
        indentationAt(sources, closing.span) < indentationAt(sources, opening)) {
        braceClosedTooFarLeft = opening;
    }
}

void Parser::expectStatementEnd() {
    if (cursor.atStatementEnd()) {
        return;
    }
    if (cursor.at(Kind::CloseParenthesis) || cursor.at(Kind::CloseBracket)) {
        cursor.fail(cursor.peek().span, fmt::format("this '{}' closes nothing", cursor.text(cursor.peek())),
                    "remove it, or add the bracket that opens it");
    }
    std::string_view help = "put each statement on its own line, or ';' between them";
    if (cursor.at(Kind::Assign)) {
        help = "a statement assigns once: write 'a, b = x, x', or compare with '=='";
    } else if (cursor.at(Kind::DotDot)) {
        help = "'..' is for loops; an array of numbers is 'arange(lo, hi)'";
    } else if (cursor.at(Kind::Else)) {
        help = "'else' must follow the '}' of an 'if'";
    } else if (cursor.atWord("elif")) {
        help = hintForLeadingWord("elif");
    } else if (cursor.at(Kind::Name) || cursor.at(Kind::Number)) {
        help = "an operator or a line end is missing here";
    }
    cursor.failExpected("the end of the statement", std::string(help));
}

StmtId Parser::statement() {
    const Token& first = cursor.peek();
    switch (first.kind) {
    case Kind::Let:
    case Kind::Var:
        return declare();
    case Kind::If:
        return conditionalStatement();
    case Kind::For:
    case Kind::Parfor:
        return forLoop(false);
    case Kind::At:
        return attributedStatement();
    case Kind::While: {
        cursor.take();
        ExprId test = condition();
        Span header = cursor.since(first.span);
        return addStatement(header, ast::While{test, block()});
    }
    case Kind::Break:
        return addStatement(cursor.take().span, ast::Break{});
    case Kind::Continue:
        return addStatement(cursor.take().span, ast::Continue{});
    case Kind::Return: {
        cursor.take();
        ExprId value = cursor.atStatementEnd() ? ExprId{} : expressionList();
        return addStatement(cursor.since(first.span), ast::Return{value});
    }
    case Kind::Assert:
        return assertion();
    default:
        return assignmentOrCall();
    }
}

StmtId Parser::declare() {
    const Token& keyword = cursor.take();
    ast::Declare node{.isVariable = keyword.kind == Kind::Var};
    if (cursor.atWord("mut") && cursor.peek(1).kind == Kind::Name) {
        cursor.fail(cursor.peek().span, "there is no 'mut'", "declare a variable that can change with 'var'");
    }
    if (cursor.at(Kind::OpenParenthesis)) {
        cursor.failExpected("a name", fmt::format("take a tuple apart with '{} a, b = value'", cursor.text(keyword)));
    }
    do {
        ast::Declare::Target target{.name = cursor.expectName("the name of a variable")};
        if (cursor.accept(Kind::Colon)) {
            target.type = type();
        }
        node.targets.push_back(std::move(target));
    } while (cursor.accept(Kind::Comma));
    cursor.expect(Kind::Assign, "every variable starts with a value, such as '= 0.0' or '= zeros(f32[n])'");
    node.value = expressionList();
    return addStatement(cursor.since(keyword.span), std::move(node));
}

ExprId Parser::condition() {
    ExprId value = expression();
    if (cursor.at(Kind::Assign)) {
        cursor.fail(cursor.peek().span, "a condition cannot assign", "compare with '=='");
    }
    return value;
}

StmtId Parser::conditionalStatement() {
    // The `else if`s are gathered in a loop, as a chain and not as nesting.
    struct Arm {
        Span header;
        ExprId condition;
        ast::Block body;
    };
    std::vector<Arm> arms;
    ast::Block otherwise;
    while (true) {
        Span start = cursor.take().span;
        ExprId test = condition();
        arms.push_back({cursor.since(start), test, block()});
        if (!cursor.accept(Kind::Else)) {
            break;
        }
        if (!cursor.at(Kind::If)) {
            otherwise = block();
            break;
        }
    }
    for (Arm& arm : llvm::reverse(arms)) {
        otherwise = {addStatement(arm.header, ast::If{arm.condition, std::move(arm.body), std::move(otherwise)})};
    }
    return otherwise.front();
}

StmtId Parser::forLoop(bool unchecked) {
    const Token& keyword = cursor.take();
    ast::For node{.parallel = keyword.kind == Kind::Parfor, .unchecked = unchecked, .ranges = ranges()};
    Span header = cursor.since(keyword.span);
    node.body = block();
    return addStatement(header, std::move(node));
}

StmtId Parser::attributedStatement() {
    const Token& first = cursor.peek();
    Kind following = cursor.peek(cursor.peek(2).kind == Kind::Newline ? 3 : 2).kind;
    bool isAttribute =
        cursor.peek(1).span.begin == first.span.end &&
        (cursor.text(cursor.peek(1)) == "unchecked" || following == Kind::For || following == Kind::Parfor);
    if (!isAttribute) {
        cursor.fail(first.span, "a line that starts with '@' does not continue the one before",
                    "put '@' at the end of the line before, or the product in parentheses");
    }
    std::vector<ast::Attribute> found = attributes();
    if (!cursor.at(Kind::Parfor)) {
        checkAttributes(found, AttributePlace::Other, tree, cursor);
        throw Abandoned{};
    }
    checkAttributes(found, AttributePlace::Parfor, tree, cursor);
    return forLoop(true);
}

StmtId Parser::assertion() {
    Span start = cursor.take().span;
    ast::Assert node{.condition = condition()};
    const auto* tuple = std::get_if<ast::Tuple>(&tree[node.condition].node);
    if (tuple != nullptr && std::holds_alternative<ast::StringLiteral>(tree[tuple->items.back()].node)) {
        cursor.fail(tree[node.condition].span, "'assert' is not a function", R"(write 'assert condition, "message"')");
    }
    if (cursor.accept(Kind::Comma)) {
        if (!cursor.at(Kind::String)) {
            cursor.failExpected("a message in double quotes");
        }
        node.message = string();
    }
    return addStatement(cursor.since(start), std::move(node));
}

StmtId Parser::assignmentOrCall() {
    const Token& first = cursor.peek();
    if (first.kind == Kind::Fn && cursor.peek(1).kind == Kind::Name) {
        cursor.fail(first.span, "a named function cannot be declared inside another",
                    fmt::format("move it out, or write 'let {} = fn(x) => ...'", cursor.text(cursor.peek(1))));
    }
    if (atDeclaration() && !cursor.at(Kind::Name)) {
        cursor.fail(first.span, fmt::format("'{}' cannot stand inside a function", cursor.text(first)),
                    first.kind == Kind::Const ? "write 'let'" : "move it to the top level of the file");
    }
    std::vector<ExprId> targets;
    do {
        targets.push_back(expression());
    } while (cursor.accept(Kind::Comma));
    if (cursor.at(Kind::Assign) || cursor.at(Kind::Update)) {
        return assignment(first.span, std::move(targets));
    }

    const auto& node = tree[targets[0]].node;
    if (targets.size() == 1 && std::holds_alternative<ast::Call>(node)) {
        return addStatement(cursor.since(first.span), ast::CallStatement{targets[0]});
    }
    if (std::string_view hint = hintForLeadingWord(cursor.text(first)); !hint.empty()) {
        cursor.fail(first.span, fmt::format("a statement cannot start with '{}' like this", cursor.text(first)),
                    std::string(hint));
    }
    if (!cursor.atStatementEnd()) {
        cursor.failExpected("'='", "a new variable is declared as 'let name = value' or 'var name: f32 = value'");
    }
    const auto* comparison = std::get_if<ast::Comparison>(&node);
    cursor.fail(cursor.since(first.span),
                "the value of this expression is not used; only a call can stand as a statement",
                comparison != nullptr && comparison->links[0].op == ast::BinaryOperator::Equal
                    ? "to assign, write '='"
                    : "give it a name with 'let', or 'return' it");
}

StmtId Parser::assignment(Span start, std::vector<ExprId> targets) {
    for (ExprId target : targets) {
        if (!isAssignable(tree, target)) {
            cursor.fail(tree[target].span, "only a variable or a part of one can be assigned to",
                        std::holds_alternative<ast::Tuple>(tree[target].node)
                            ? "write several targets without parentheses: 'a, b = b, a'"
                            : "a target is 'name' or 'name[index]'");
        }
    }
    const Token& token = cursor.take();
    ast::Assign node{.targets = std::move(targets), .operatorSpan = token.span};
    if (token.kind == Kind::Update) {
        node.op = updateOperator(cursor.text(token));
        if (node.targets.size() > 1) {
            cursor.fail(token.span, fmt::format("'{}' updates one target", cursor.text(token)),
                        "write a statement for each");
        }
    }
    node.value = expressionList();
    return addStatement(cursor.since(start), std::move(node));
}

} // namespace arrayc::syntax
