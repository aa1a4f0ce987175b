#pragma once

#include "support/diagnostics.h"
#include "syntax/token.h"

#include <string>
#include <vector>

namespace arrayc::syntax {

/// Thrown once an error has been reported, and caught where the next statement or declaration can be found.
struct Abandoned {};

/// The parser's place in the tokens of a file, and its way to report what it did not expect there.
class Cursor {
public:
    Cursor(const Sources& sources, FileId file, Diagnostics& diagnostics);

    /// Inside `(...)` and `[...]`, `Newline` tokens are passed over.
    bool skipsNewlines = false;

    [[nodiscard]] const Token& peek(size_t ahead = 0) const { return tokens[indexOf(ahead)]; }
    /// The last token that was taken.
    [[nodiscard]] const Token& previous() const { return tokens[next == 0 ? 0 : next - 1]; }
    [[nodiscard]] bool at(TokenKind kind) const { return peek().kind == kind; }
    /// For words that are keywords only in their place.
    [[nodiscard]] bool atWord(std::string_view word) const { return at(TokenKind::Name) && text(peek()) == word; }
    [[nodiscard]] bool atSeparator() const { return at(TokenKind::Newline) || at(TokenKind::Semicolon); }
    [[nodiscard]] bool atStatementEnd() const;
    [[nodiscard]] std::string_view text(const Token& token) const { return sources.text(token.span); }
    /// From `first` through the last token that was taken.
    [[nodiscard]] Span since(Span first) const { return join(first, previous().span); }

    const Token& take();
    bool accept(TokenKind kind);
    const Token& expect(TokenKind kind, std::string help = "");
    /// `role` completes "expected ...".
    ast::Identifier expectName(std::string_view role);
    void skipSeparators();

    [[nodiscard]] size_t position() const { return next; }
    void rewind(size_t earlier) { next = earlier; }

    /// Reports an error after which parsing can go on from the same place.
    void report(Span span, std::string text, std::string help = "");
    [[noreturn]] void fail(Span span, std::string text, std::string help = "");
    /// Reports that the next token is not `what`. `opener` is a bracket that is still open.
    [[noreturn]] void failExpected(std::string_view what, std::string help = "", Span opener = {});
    /// Reports that a limit is exceeded, and drops the rest of the file, which would only exceed it again.
    [[noreturn]] void failFinally(Span span, std::string text, std::string help);
    [[nodiscard]] size_t errorCount() const { return errors; }

private:
    const Sources& sources;
    Diagnostics& diagnostics;
    std::vector<Token> tokens;
    size_t next = 0;
    size_t errors = 0;

    [[nodiscard]] size_t indexOf(size_t ahead) const;
    [[nodiscard]] std::string describe(const Token& token) const;
};

} // namespace arrayc::syntax
