#include "syntax/token.h"

#include <llvm/ADT/StringMap.h>

#include <algorithm>

namespace arrayc::syntax {
namespace {

using Kind = TokenKind;
using Operator = ast::BinaryOperator;

struct FixedToken {
    Kind kind;
    std::string_view text;
};

constexpr FixedToken fixedTokens[] = {
    {Kind::Assert, "assert"},
    {Kind::Break, "break"},
    {Kind::Const, "const"},
    {Kind::Continue, "continue"},
    {Kind::Else, "else"},
    {Kind::Export, "export"},
    {Kind::Extern, "extern"},
    {Kind::False, "false"},
    {Kind::Fn, "fn"},
    {Kind::For, "for"},
    {Kind::If, "if"},
    {Kind::Import, "import"},
    {Kind::In, "in"},
    {Kind::Inout, "inout"},
    {Kind::Let, "let"},
    {Kind::None, "none"},
    {Kind::Not, "not"},
    {Kind::Parfor, "parfor"},
    {Kind::Return, "return"},
    {Kind::True, "true"},
    {Kind::Var, "var"},
    {Kind::While, "while"},
    {Kind::OpenParenthesis, "("},
    {Kind::CloseParenthesis, ")"},
    {Kind::OpenBracket, "["},
    {Kind::CloseBracket, "]"},
    {Kind::OpenBrace, "{"},
    {Kind::CloseBrace, "}"},
    {Kind::Comma, ","},
    {Kind::Colon, ":"},
    {Kind::Semicolon, ";"},
    {Kind::Dot, "."},
    {Kind::DotDot, ".."},
    {Kind::Ellipsis, "..."},
    {Kind::Arrow, "->"},
    {Kind::FatArrow, "=>"},
    {Kind::Tilde, "~"},
    {Kind::Assign, "="},
};

struct OperatorToken {
    Kind kind;
    Operator op;
    /// There is a token such as `+=` for it.
    bool updates = false;
};

constexpr OperatorToken operatorTokens[] = {
    {Kind::Plus, Operator::Add, true},
    {Kind::Minus, Operator::Subtract, true},
    {Kind::Star, Operator::Multiply, true},
    {Kind::At, Operator::MatrixMultiply},
    {Kind::Slash, Operator::Divide, true},
    {Kind::SlashSlash, Operator::FloorDivide, true},
    {Kind::Percent, Operator::Modulo, true},
    {Kind::StarStar, Operator::Power, true},
    {Kind::Ampersand, Operator::BitAnd, true},
    {Kind::Bar, Operator::BitOr, true},
    {Kind::Caret, Operator::BitXor, true},
    {Kind::ShiftLeft, Operator::ShiftLeft, true},
    {Kind::ShiftRight, Operator::ShiftRight, true},
    {Kind::Less, Operator::Less},
    {Kind::LessEqual, Operator::LessEqual},
    {Kind::Greater, Operator::Greater},
    {Kind::GreaterEqual, Operator::GreaterEqual},
    {Kind::Equal, Operator::Equal},
    {Kind::NotEqual, Operator::NotEqual},
    {Kind::And, Operator::And},
    {Kind::Or, Operator::Or},
};

llvm::StringMap<Kind> indexBySpelling() {
    llvm::StringMap<Kind> kinds;
    for (const FixedToken& token : fixedTokens) {
        kinds[token.text] = token.kind;
    }
    for (const OperatorToken& token : operatorTokens) {
        std::string text(ast::spelling(token.op));
        kinds[text] = token.kind;
        if (token.updates) {
            kinds[text + "="] = Kind::Update;
        }
    }
    return kinds;
}

} // namespace

std::string_view spelling(TokenKind kind) {
    if (std::optional<Operator> op = binaryOperator(kind)) {
        return ast::spelling(*op);
    }
    const auto* found = std::ranges::find(fixedTokens, kind, &FixedToken::kind);
    return found == std::end(fixedTokens) ? "" : found->text;
}

std::optional<TokenKind> tokenSpelt(std::string_view text) {
    static const llvm::StringMap<Kind> kinds = indexBySpelling();
    auto found = kinds.find(text);
    return found == kinds.end() ? std::nullopt : std::optional(found->second);
}

std::optional<ast::BinaryOperator> binaryOperator(TokenKind kind) {
    const auto* found = std::ranges::find(operatorTokens, kind, &OperatorToken::kind);
    return found == std::end(operatorTokens) ? std::nullopt : std::optional(found->op);
}

std::optional<ast::BinaryOperator> updateOperator(std::string_view text) {
    std::optional<Kind> kind = tokenSpelt(text.substr(0, text.size() - 1));
    return kind ? binaryOperator(*kind) : std::nullopt;
}

} // namespace arrayc::syntax
