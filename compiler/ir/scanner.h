#pragma once

#include "support/source.h"

#include <string>

namespace arrayc::ir {

/// Thrown at the first mistake in IR text.
struct Misread {
    Span span;
    std::string text;
};

/// A place in IR text. Every method first passes over spaces and comments, but not over the end of a line.
class Scanner {
public:
    Scanner(const Sources& sources, FileId file) : text(sources.text(file)), file(file) {}

    /// The next character, or 0 at the end.
    char peek();
    bool accept(char symbol);
    void expect(char symbol);
    bool acceptWord(std::string_view wanted);
    /// Letters, digits and `_`. `what` completes "expected ...".
    std::string_view word(std::string_view what);
    /// A word that may also hold `+`, `-` and `.`.
    std::string_view number();
    std::string string();
    bool atLineEnd();
    void endLine();
    void skipBlankLines();

    /// Of what was taken last.
    [[nodiscard]] Span last() const { return {file, static_cast<uint32_t>(start), static_cast<uint32_t>(end)}; }
    /// Fails at what was taken last.
    [[noreturn]] void fail(std::string problem) const { throw Misread{last(), std::move(problem)}; }
    [[noreturn]] void failExpected(std::string_view what);

private:
    std::string_view take(size_t length);
    /// Of the word that comes next.
    size_t lengthOfWord(std::string_view extra);

    std::string_view text;
    FileId file;
    size_t position = 0;
    size_t start = 0;
    size_t end = 0;
};

} // namespace arrayc::ir
