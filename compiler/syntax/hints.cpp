#include "syntax/hints.h"

#include <fmt/format.h>
#include <llvm/ADT/StringSwitch.h>

namespace arrayc::syntax {
namespace {

using Kind = TokenKind;

/// Whether the line of `tokens[index]` has a `//` before it that only words follow.
bool followsSlashesAndWords(std::span<const Token> tokens, size_t index) {
    if (tokens[index].startsLine || tokens[index].kind == Kind::Newline) {
        return false;
    }
    while (index > 0 && !tokens[index].startsLine) {
        Kind kind = tokens[--index].kind;
        if (kind != Kind::Name && !isKeyword(kind)) {
            return kind == Kind::SlashSlash;
        }
    }
    return false;
}

bool cannotStartLine(Kind kind) {
    return kind == Kind::OpenBrace || kind == Kind::Arrow || kind == Kind::FatArrow || kind == Kind::Dot ||
           kind == Kind::DotDot || kind == Kind::Comma || kind == Kind::Assign || kind == Kind::Update;
}

} // namespace

std::string hintAt(const Sources& sources, std::span<const Token> tokens, size_t index) {
    const Token& found = tokens[index];
    const Token& before = tokens[index == 0 ? 0 : index - 1];
    if (found.kind == Kind::SlashSlash || followsSlashesAndWords(tokens, index)) {
        return "comments start with '#'; '//' divides and rounds down";
    }
    const Token& upcoming = found.kind == Kind::Newline ? tokens[index + 1] : found;
    if (upcoming.startsLine && cannotStartLine(upcoming.kind) && index > 0) {
        return fmt::format("a line cannot start with '{}'; move it to the end of the line before",
                           sources.text(upcoming.span));
    }
    if (found.kind == Kind::Var && tokens[index + 1].kind == Kind::OpenParenthesis) {
        return "'var' declares a variable; NumPy's var is 'variance(x)'";
    }
    if (found.kind == Kind::Star && before.kind == Kind::Star) {
        return "a power is written '**', without a space";
    }
    if (found.kind == Kind::Assign && tokens[index + 1].kind == Kind::Less) {
        return "'less or equal' is written '<='";
    }
    if (before.kind == Kind::Name && sources.text(before.span) == "lambda") {
        return "a function value is written 'fn(x) => x * 2'";
    }
    if (found.kind == Kind::Name && sources.text(found.span) == "is") {
        return "compare with '==' or '!='";
    }
    if (found.kind == Kind::Name && sources.text(found.span) == "as") {
        return "a cast is written 'f32(x)', and an import has no 'as'";
    }
    if (found.kind == Kind::String && before.kind == Kind::Name && before.span.end == found.span.begin) {
        return R"(strings have no prefix; 'print' takes several values, as in print("sum", total))";
    }
    if (found.kind == Kind::Number && sources.text(found.span).starts_with('.') &&
        before.span.end == found.span.begin) {
        return "an item of a tuple is written 't[0]'";
    }
    return "";
}

std::string_view hintForLeadingWord(std::string_view word) {
    return llvm::StringSwitch<std::string_view>(word)
        .Cases("def", "func", "function", "void", "a function is written 'fn name(x: f32[n]) -> f32 { ... }'")
        .Cases("pub", "public", "'export fn' makes a function visible to callers")
        .Cases("static", "inline", "a function without 'export' is already private and inlined")
        .Cases("int", "long", "float", "double", "auto", "bool", "i32", "i64", "f32", "f64",
               "a variable is declared as 'var name: f32 = value', and a function with 'fn'")
        .Cases("elif", "elseif", "write 'else if'")
        .Cases("from", "include", "use", R"(another file is read with 'import "file.arr"'; builtins need no import)")
        .Cases("struct", "class", "typedef", "there are no types of your own; group values in a tuple")
        .Cases("raise", "throw", R"(stop with 'assert condition, "message"')")
        .Cases("switch", "match", "write a chain of 'if' and 'else if'")
        .Cases("do", "loop", "write 'while true { ... }', and leave it with 'break'")
        .Case("pass", "a block may be empty: '{ }'")
        .Case("print", "write 'print(value)'")
        .Default("");
}

} // namespace arrayc::syntax
