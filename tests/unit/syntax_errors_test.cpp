#include "catch.h"
#include "parsed.h"
#include "syntax/limits.h"

#include <random>

using namespace arrayc;
using namespace std::string_literals;

namespace {

void checkOneError(const std::string& text, const std::string& says) {
    Parsed parsed(text);
    INFO(text.substr(0, 200) << "\n" << parsed.errors());
    CHECK(parsed.diagnostics.count() == 1);
    CHECK(mentions(parsed.errors(), says));
}

std::string repeated(const std::string& part, size_t count) {
    std::string text;
    for (size_t index = 0; index < count; ++index) {
        text += part;
    }
    return text;
}

} // namespace

TEST_CASE("separate mistakes are all reported") {
    Parsed parsed(
        "fn f(x: ) {\n  let a = (1 +\n  let b = 2 $ 3\n  if a b {\n    c = *\n    return c\n  }\n}\nconst = 1\n");
    INFO(parsed.errors());
    CHECK(parsed.diagnostics.count() == 6);
    for (const char* line : {"t.arr:1:", "t.arr:2:", "t.arr:3:", "t.arr:4:", "t.arr:5:", "t.arr:9:"}) {
        CHECK(mentions(parsed.errors(), line));
    }
}

TEST_CASE("a file that is not UTF-8 text gets one error") {
    checkOneError("\xFF\xFE"
                  "f\0n\0 \0"s,
                  "UTF-16");
    checkOneError("\0f\0n\0 "s, "UTF-16");
    checkOneError("\xFF\xFE\0\0f\0\0\0"s, "UTF-32");
    checkOneError("const a = 1\n\0\0 $"s, "t.arr:2:1: error: the file holds a NUL");
    checkOneError("# caf\xE9\n$ \xE9", "t.arr:1:6: error: byte 0xE9");
    checkOneError("# \xE2\x82", "not valid UTF-8");
}

TEST_CASE("input at the limits is accepted") {
    size_t levels = syntax::maximumNesting - 1;
    size_t links = syntax::maximumTreeDepth - 5;
    CHECK(Parsed("const c = " + repeated("(", levels) + "1" + repeated(")", levels)).errors().empty());
    CHECK(Parsed("const c = 1" + repeated(" + 1", links)).errors().empty());
    CHECK(Parsed("const c = " + repeated("1 if p else ", links) + "1").errors().empty());
    CHECK(Parsed("fn f() { if p { }" + repeated(" else if p { }", links) + " }").errors().empty());
    CHECK(Parsed("const c = [" + repeated("1 + 1, ", 2 * links) + "]").errors().empty());
    CHECK(Parsed("const c = " + repeated("9", syntax::maximumNumberLength)).errors().empty());
}

TEST_CASE("input beyond the limits gets one error") {
    constexpr size_t many = 10'000;
    for (std::string opener : {"(", "[", "f(", "-", "not ", "2 ** ", "fn(x) => ", "[i for i in "}) {
        checkOneError("const c = " + repeated(opener, many) + "1", "levels deep");
    }
    checkOneError("fn f() " + repeated("{\nif p ", many) + "{" + repeated("}\n", many + 1), "levels deep");
    for (std::string link : {" + 1", " < 1", ".T", "[0]", "()", " if p else a"}) {
        checkOneError("const c = a" + repeated(link, many), "links");
    }
    checkOneError("fn f() { if p { }" + repeated(" else if p { }", many) + " }", "links");
    checkOneError("const c = " + repeated("9", many), "longer than");
}

TEST_CASE("any sequence of tokens is either refused or parsed to its end") {
    const std::string pieces[] = {"fn", "f",  "(",    ")",   "{",  "}",  "[",      "]",      ",",        ":", "\n",
                                  "\n", "if", "else", "for", "in", "..", "let",    "=",      "=>",       "1", "+",
                                  "@",  "$",  "\"",   ".",   ";",  "->", "export", "return", "schedule", "<"};
    std::mt19937 random(1);
    for (int round = 0; round < 1000; ++round) {
        std::string text = "fn f() {";
        for (int count = round % 40; count > 0; --count) {
            text += " " + pieces[random() % std::size(pieces)];
        }
        Parsed parsed(text + "\n}\nconst last = 1");
        INFO(text);
        REQUIRE((mentions(parsed.errors(), "error: ") || parsed.tree.constants.size() == 1));
    }
}
