#pragma once

// How numbers and strings are spelt. The lexer finds their ends and their mistakes; the parser takes their values.

#include "syntax/ast.h"

#include <optional>
#include <string>
#include <string_view>
#include <variant>

namespace arrayc::syntax {

struct Mistake {
    std::string text;
    std::string help;
};

/// The length of the number that `text` starts with, including any letters that are wrongly attached to it.
size_t numberLength(std::string_view text);
std::variant<ast::IntegerLiteral, ast::FloatLiteral, Mistake> readNumber(std::string_view text);

/// The length of the string that `text` starts with: up to the quote that matches its first, or to the line's end.
size_t stringLength(std::string_view text);
/// `text` includes the quotes.
std::variant<std::string, Mistake> readString(std::string_view text);

} // namespace arrayc::syntax
