#include "ir/scanner.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace arrayc::ir {

char Scanner::peek() {
    position = std::min(text.find_first_not_of(" \t", position), text.size());
    if (text.substr(position).starts_with('#')) {
        position = std::min(text.find_first_of("\r\n", position), text.size());
    }
    return position < text.size() ? text[position] : '\0';
}

std::string_view Scanner::take(size_t length) {
    start = position;
    end = position += length;
    return text.substr(start, length);
}

size_t Scanner::lengthOfWord(std::string_view extra) {
    peek();
    const auto belongs = [&](char next) { return llvm::isAlnum(next) || llvm::is_contained(extra, next); };
    return llvm::StringRef(text.substr(position)).take_while(belongs).size();
}

bool Scanner::accept(char symbol) {
    return peek() == symbol && !take(1).empty();
}

void Scanner::expect(char symbol) {
    if (!accept(symbol)) {
        failExpected(fmt::format("'{}'", symbol));
    }
}

bool Scanner::acceptWord(std::string_view wanted) {
    const size_t length = lengthOfWord("_");
    return text.substr(position, length) == wanted && !take(length).empty();
}

std::string_view Scanner::word(std::string_view what) {
    const size_t length = lengthOfWord("_");
    if (length == 0) {
        failExpected(what);
    }
    return take(length);
}

std::string_view Scanner::number() {
    const size_t length = lengthOfWord("+-.");
    if (length == 0) {
        failExpected("a number");
    }
    return take(length);
}

std::string Scanner::string() {
    const size_t close = peek() == '"' ? text.find_first_of("\"\r\n", position + 1) : std::string_view::npos;
    if (close == std::string_view::npos || text[close] != '"') {
        failExpected("a string that ends on its line");
    }
    llvm::StringRef rest = take(close + 1 - position).substr(1);
    std::string value;
    for (rest = rest.drop_back(); !rest.empty(); rest = rest.drop_front()) {
        std::string byte = rest.take_front().str();
        if (!rest.consume_front("\\") || rest.starts_with("\\")) {
            value += byte;
        } else if (rest.size() >= 2 && llvm::tryGetFromHex(rest.take_front(2), byte)) {
            value += byte;
            rest = rest.drop_front();
        } else {
            fail("a backslash in a string is followed by another, or by two hexadecimal digits");
        }
    }
    return value;
}

bool Scanner::atLineEnd() {
    const char next = peek();
    return next == '\n' || next == '\r' || position == text.size();
}

void Scanner::endLine() {
    if (!atLineEnd()) {
        failExpected("the end of the line");
    }
    skipBlankLines();
}

void Scanner::skipBlankLines() {
    while (accept('\n') || accept('\r')) {
    }
}

void Scanner::failExpected(std::string_view what) {
    take(atLineEnd() ? 0 : std::max<size_t>(lengthOfWord("_"), 1));
    fail(fmt::format("expected {}", what));
}

} // namespace arrayc::ir
