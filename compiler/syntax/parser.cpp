#include "syntax/parser.h"

#include "syntax/descent.h"
#include "syntax/limits.h"

#include <fmt/format.h>

namespace arrayc::syntax {
namespace {

using Kind = TokenKind;

bool onlyStartsStatement(Kind kind) {
    return kind == Kind::Let || kind == Kind::Var || kind == Kind::Return || kind == Kind::While ||
           kind == Kind::Parfor || kind == Kind::Assert || kind == Kind::Break || kind == Kind::Continue;
}

bool introducesBlock(Kind kind) {
    return kind == Kind::Fn || kind == Kind::If || kind == Kind::Else || kind == Kind::For || kind == Kind::Parfor ||
           kind == Kind::While;
}

} // namespace

ast::File parse(const Sources& sources, FileId file, Diagnostics& diagnostics) {
    return Parser(sources, file, diagnostics).run();
}

ast::File Parser::run() {
    cursor.skipSeparators();
    while (!cursor.at(Kind::End) && cursor.errorCount() < maximumErrors) {
        size_t start = cursor.position();
        errorsBeforeDeclaration = cursor.errorCount();
        braceClosedTooFarLeft = {};
        orphans.clear();
        try {
            declaration();
            expectStatementEnd();
        } catch (const Abandoned&) {
            skipStatement(start);
        }
        if (cursor.errorCount() > errorsBeforeDeclaration) {
            skipDeclaration(start);
        }
        cursor.skipSeparators();
    }
    return std::move(tree);
}

void Parser::list(Kind opener, llvm::function_ref<void(size_t)> item) {
    Kind closer = opener == Kind::OpenBracket ? Kind::CloseBracket : Kind::CloseParenthesis;
    Span opening = cursor.expect(opener).span;
    llvm::SaveAndRestore inside(cursor.skipsNewlines, true);
    for (size_t count = 0; !cursor.at(closer); ++count) {
        item(count);
        if (!cursor.at(closer) && !cursor.accept(Kind::Comma)) {
            cursor.failExpected(fmt::format("',' or '{}'", spelling(closer)),
                                cursor.at(Kind::DotDot) ? "'..' is for loops; a slice is 'a[lo:hi]', and an array of "
                                                          "numbers is 'arange(lo, hi)'"
                                                        : "",
                                opening);
        }
    }
    cursor.take();
}

llvm::SaveAndRestore<size_t> Parser::nest() {
    if (nesting >= maximumNesting) {
        cursor.failFinally(cursor.peek().span, fmt::format("this is nested more than {} levels deep", maximumNesting),
                           "move the inner part into a 'let' or a function");
    }
    return {nesting, nesting + 1};
}

void Parser::adopt(uint32_t begin) {
    size_t height = 1;
    for (; !orphans.empty() && orphans.back().begin >= begin; orphans.pop_back()) {
        height = std::max(height, orphans.back().height + 1);
    }
    if (height > maximumTreeDepth) {
        cursor.failFinally(cursor.previous().span, fmt::format("this chain has more than {} links", maximumTreeDepth),
                           "split it into several statements, or use an array and a loop");
    }
    orphans.push_back({begin, height});
}

ast::ExprId Parser::addExpression(Span start, decltype(ast::Expr::node) node) {
    adopt(start.begin);
    tree.expressions.push_back({cursor.since(start), std::move(node)});
    return {static_cast<uint32_t>(tree.expressions.size() - 1)};
}

ast::StmtId Parser::addStatement(Span span, decltype(ast::Stmt::node) node) {
    adopt(span.begin);
    tree.statements.push_back({span, std::move(node)});
    return {static_cast<uint32_t>(tree.statements.size() - 1)};
}

/// Moves to the end of the failed statement that began at `start`. Its brackets may be unbalanced, so a line that can
/// only be a new statement ends it too.
void Parser::skipStatement(size_t start) {
    size_t failure = cursor.position();
    cursor.rewind(start);
    size_t brackets = 0;
    size_t braces = 0;
    bool expectsBlock = false;
    while (!cursor.at(Kind::End)) {
        const Token& token = cursor.peek();
        if (cursor.position() >= failure) {
            bool startsNext = cursor.position() > start && token.startsLine &&
                              (atDeclaration() || (braces == 0 && onlyStartsStatement(token.kind)));
            bool ends = token.kind == Kind::CloseBrace || (cursor.atSeparator() && brackets == 0);
            if (startsNext || (braces == 0 && ends)) {
                return;
            }
            if (token.kind == Kind::OpenBrace && braces == 0 && expectsBlock && cursor.peek(1).kind == Kind::Newline) {
                checkBlockAfterError();
                brackets = 0;
                continue;
            }
        }
        expectsBlock = expectsBlock || introducesBlock(token.kind);
        if (token.kind == Kind::OpenParenthesis || token.kind == Kind::OpenBracket) {
            ++brackets;
        } else if ((token.kind == Kind::CloseParenthesis || token.kind == Kind::CloseBracket) && brackets > 0) {
            --brackets;
        } else if (token.kind == Kind::OpenBrace) {
            ++braces;
        } else if (token.kind == Kind::CloseBrace && braces > 0) {
            --braces;
        }
        cursor.take();
        if (expectsBlock && cursor.at(Kind::Newline) && cursor.peek(1).kind == Kind::OpenBrace) {
            cursor.take();
        }
    }
}

/// A mistake before a block says nothing about the statements in it, so they get their own errors.
void Parser::checkBlockAfterError() {
    size_t start = cursor.position();
    try {
        block();
    } catch (const Abandoned&) {
        if (cursor.position() == start) {
            cursor.take();
        }
    }
}

/// After an error, what lies before the next declaration is most likely the rest of a function whose braces are off.
void Parser::skipDeclaration(size_t start) {
    while (!cursor.at(Kind::End) && (cursor.position() == start || !cursor.peek().startsLine || !atDeclaration())) {
        cursor.take();
    }
}

} // namespace arrayc::syntax
