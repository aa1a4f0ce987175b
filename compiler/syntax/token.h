#pragma once

#include "syntax/ast.h"

#include <optional>
#include <string_view>

namespace arrayc::syntax {

enum class TokenKind : uint8_t {
    End,
    Newline,
    /// Text about which the lexer has reported an error.
    Invalid,
    Name,
    Number,
    String,

    // Keywords.
    And,
    Assert,
    Break,
    Const,
    Continue,
    Else,
    Export,
    Extern,
    False,
    Fn,
    For,
    If,
    Import,
    In,
    Inout,
    Let,
    None,
    Not,
    Or,
    Parfor,
    Return,
    True,
    Var,
    While,

    // Punctuation.
    OpenParenthesis,
    CloseParenthesis,
    OpenBracket,
    CloseBracket,
    OpenBrace,
    CloseBrace,
    Comma,
    Colon,
    Semicolon,
    Dot,
    DotDot,
    Ellipsis,
    Arrow,
    FatArrow,
    Tilde,
    Assign,

    // Binary operators.
    Plus,
    Minus,
    Star,
    At,
    Slash,
    SlashSlash,
    Percent,
    StarStar,
    Ampersand,
    Bar,
    Caret,
    ShiftLeft,
    ShiftRight,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    Equal,
    NotEqual,

    /// `+=` and its like.
    Update,
};

struct Token {
    TokenKind kind = TokenKind::End;
    /// No other token comes before it on its line.
    bool startsLine = false;
    Span span;
};

constexpr bool isKeyword(TokenKind kind) {
    return kind >= TokenKind::And && kind <= TokenKind::While;
}

/// Empty for a kind that has several spellings.
std::string_view spelling(TokenKind kind);

/// The keyword, punctuation or operator that is spelt `text`.
std::optional<TokenKind> tokenSpelt(std::string_view text);

std::optional<ast::BinaryOperator> binaryOperator(TokenKind kind);

/// The operator of an `Update` token: `Add` for `+=`.
std::optional<ast::BinaryOperator> updateOperator(std::string_view text);

} // namespace arrayc::syntax
