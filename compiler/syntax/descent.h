#pragma once

// The recursive-descent parser behind `parse`. Its methods are the rules of `grammar/arr.ebnf`, and are defined in
// `declarations.cpp`, `statements.cpp` and `expressions.cpp`; `parser.cpp` has the rest.

#include "syntax/ast.h"
#include "syntax/cursor.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace arrayc::syntax {

/// From the loosest to the tightest.
enum class Precedence : uint8_t { Or, And, Not, Comparison, BitOr, BitXor, BitAnd, Shift, Sum, Product, Prefix, Power };

class Parser {
public:
    Parser(const Sources& sources, FileId file, Diagnostics& diagnostics)
        : sources(sources), cursor(sources, file, diagnostics) {}

    ast::File run();

private:
    const Sources& sources;
    Cursor cursor;
    ast::File tree;
    size_t nesting = 0;

    /// The subtrees that have no parent yet, in source order.
    struct Subtree {
        uint32_t begin = 0;
        size_t height = 0;
    };
    std::vector<Subtree> orphans;

    /// What is known of the declaration being parsed, to explain a missing `}`.
    size_t errorsBeforeDeclaration = 0;
    Span braceClosedTooFarLeft;

    // Declarations.
    void declaration();
    void import();
    void constant();
    void schedule();
    ast::Schedule::Line scheduleLine();
    void function(std::vector<ast::Attribute> attributes, std::string comment);
    ast::ExprId lambda();
    void signatureAndBody(ast::Function& function);
    std::vector<ast::TypeParameter> typeParameters();
    ast::Parameter parameter(ast::Linkage linkage);
    std::vector<ast::Result> results();
    ast::Type type(bool isResult = false);
    ast::Dimension dimension(bool mayBeBounded);
    std::vector<ast::Attribute> attributes();
    [[nodiscard]] bool atDeclaration() const;
    [[noreturn]] void failNotDeclaration();

    // Statements.
    ast::Block block();
    void braced(llvm::function_ref<void()> item);
    ast::StmtId statement();
    ast::StmtId declare();
    ast::StmtId conditionalStatement();
    ast::StmtId forLoop(bool unchecked);
    ast::StmtId attributedStatement();
    ast::StmtId assertion();
    ast::StmtId assignmentOrCall();
    ast::StmtId assignment(Span start, std::vector<ast::ExprId> targets);
    ast::ExprId condition();
    void expectStatementEnd();

    // Expressions.
    ast::ExprId expressionList();
    ast::ExprId expression();
    ast::ExprId operation(Precedence loosest);
    ast::ExprId prefix(Precedence loosest);
    ast::ExprId comparison(Span start, ast::ExprId first);
    ast::ExprId postfix();
    ast::ExprId primary();
    ast::ExprId number();
    std::string string();
    ast::ExprId parenthesized();
    ast::ExprId arrayOrComprehension();
    std::vector<ast::Argument> arguments();
    std::vector<ast::ExprId> positionalArguments();
    ast::ExprId generator(Span start, ast::ExprId element);
    std::vector<ast::ExprId> indexItems();
    ast::ExprId indexItem();
    std::vector<ast::Range> ranges();
    ast::Range range();

    /// Parses `opener`, items separated by commas, and the matching closer. `item` is told how many came before.
    void list(TokenKind opener, llvm::function_ref<void(size_t)> item);

    /// Counts one level of recursion, for as long as the result lives.
    [[nodiscard]] llvm::SaveAndRestore<size_t> nest();
    /// Makes a node that starts at `begin` the parent of every subtree finished since then, and limits its height.
    void adopt(uint32_t begin);

    /// Adds an expression that reaches from `start` through the last token taken.
    ast::ExprId addExpression(Span start, decltype(ast::Expr::node) node);
    ast::StmtId addStatement(Span span, decltype(ast::Stmt::node) node);

    // Recovery from errors.
    void skipStatement(size_t start);
    void skipDeclaration(size_t start);
    void checkBlockAfterError();
};

} // namespace arrayc::syntax
