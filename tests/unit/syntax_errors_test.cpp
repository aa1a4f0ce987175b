#include "catch.h"
#include "parsed.h"
#include "syntax/limits.h"

#include <random>

using namespace arrayc;
using namespace std::string_literals;

namespace {

struct Refusal {
    std::string text;
    /// Part of the message or of its help.
    std::string says;
};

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

TEST_CASE("a wrong statement gets one error, with its fix") {
    const Refusal refusals[] = {
        {"a = b $ c", "'$' is not part"},
        {"a = b\x01", "U+0001"},
        {"a = b\u00A0+ c", "no-break space"},
        {"a = b && c && d", "write 'and'"},
        {"a = !b", "write 'not'"},
        {"a = p ? b : c", "'a if condition else b'"},
        {"a++", "'+= 1'"},
        {"let größe = 1\nf(größe)", "ASCII"},
        {"// it's a comment", "comments start with '#'"},
        {"a = b // add them up", "comments start with '#'"},
        {"/* one\ntwo */ a = 1", "comments start with '#'"},
        {"\"\"\"Text.\nMore.\"\"\"", "comments start with '#'"},
        {"print('a')", "double quotes"},
        {"print(\"a)", "never ends"},
        {"print(\"\\q\")", "unknown escape"},
        {"print(f\"{a}\")", "no prefix"},
        {"a = 1.0f", "f32(1.0)"},
        {"a = 0b101", "5 or 0x5"},
        {"a = 017", "write 17"},
        {"a = 2x", "2 * x"},
        {"a = 2i", "2j"},
        {"a = 1__0", "between two digits"},
        {"a = 0x", "not a number"},
        {"a = 1e+", "not a number"},
        {"a = 1.2.3", "not a number"},
        {"a = 1e999", "write inf"},
        {"a = b * * 2", "'**'"},
        {"a = b =< c", "'<='"},
        {"a = b + not c", "(not ...)"},
        {"a = b if p", "two arms"},
        {"a = b is c", "'=='"},
        {"a = b as f32", "f32(x)"},
        {"a = t.0", "t[0]"},
        {"a = lambda x: x", "fn(x) =>"},
        {"a = {1, 2}", "[1, 2, 3]"},
        {"a = []", "zeros(f64[0])"},
        {"a = ()", "nothing between"},
        {"a = b[]", "no index"},
        {"a = b[0..2]", "a[lo:hi]"},
        {"a = 0..n", "arange"},
        {"a = f(b[1:)", "expected ',' or ']'"},
        {"a = f(b,\n c", "is still open"},
        {"a = f(b))", "closes nothing"},
        {"a = b +", "t.arr:2:8"},
        {"a = b\n.T", "cannot start with '.'"},
        {"a = b\n  @ c", "does not continue"},
        {"a = [i for i in 0..n if p]", "mask"},
        {"a = [i for i in 0..n for j in 0..m]", "share one 'for'"},
        {"a = [i, i for i in 0..n]", "one element"},
        {"a = [i for i in 0..n, 1]", "another range"},
        {"a = (i for i in 0..n)", "generator"},
        {"a = f(b, i for i in 0..n)", "first argument"},
        {"a = f(axis=0, b)", "only named"},
        {"f(inout a)", "not repeated"},
        {"a = b = c", "assigns once"},
        {"a, b += 1", "one target"},
        {"(a, b) = b, a", "without parentheses"},
        {"f(a) = 1", "can be assigned"},
        {"a[0] == 1", "write '='"},
        {"a: f32 = 1", "var name: f32"},
        {"float a = 1", "var name: f32"},
        {"let a = 1 let b = 2", "its own line"},
        {"let parfor = 1", "is a keyword"},
        {"let mut a = 1", "'var'"},
        {"let (a, b) = t", "let a, b ="},
        {"var a: f32", "starts with a value"},
        {"  const a = 1", "write 'let'"},
        {"  fn g(x) => x", "let g = fn"},
        {"if a = 1 { }", "'=='"},
        {"if p: f()", "no ':'"},
        {"if p\n{\n f()\n}", "line before"},
        {"if p { } elif q { }", "else if"},
        {"for i in range(n) { }", "0..n"},
        {"for (i = 0; i < n; i += 1) {\n f()\n}", "0..n"},
        {"assert(p, \"why\")", "not a function"},
        {"assert p, q", "message"},
        {"@unchecked for i in 0..n { }", "before 'parfor'"},
        {"  @simd parfor i in 0..n { }", "@unchecked"},
    };
    for (const Refusal& refusal : refusals) {
        checkOneError("fn f() {\n" + refusal.text + "\nreturn 1\n}\nfn g() => 2", refusal.says);
    }
}

TEST_CASE("a wrong declaration gets one error, with its fix") {
    const Refusal refusals[] = {
        {"def f(x):\n    y = x\n    return y", "fn name("},
        {"let a = 1", "const NAME"},
        {"}", "closes nothing"},
        {"import numpy as np", "builtins need no import"},
        {"const A: f32 = 1", "f32(1.5)"},
        {"export const A = 1", "applies to functions"},
        {"extern fn f() { }", "has no body"},
        {"fn f(x)", "body"},
        {"fn f(x) => { return x }", "either"},
        {"fn f(float x) { }", "'x: f32'"},
        {"fn f(x: inout f32[n]) { }", "'inout x: f32[n]'"},
        {"fn f(x = 1) { }", "default"},
        {"fn f(x: f32[]) { }", "needs a size"},
        {"fn f(x: f32[:]) { }", "f32[n, 3]"},
        {"fn f(x: f32[n][m]) { }", "f32[n, m]"},
        {"fn f(x: f32[k <= n]) { }", "first dimension of a result"},
        {"fn f() -> f32[n, k <= n] { }", "first dimension of a result"},
        {"fn f() -> f32, f32 { }", "(f32, f32)"},
        {"fn f() -> () { }", "returns nothing"},
        {"fn f<T>(x: T) { }", "<T: f32 | f64>"},
        {"fn f() {\n  if p {\n    g()\n}", "t.arr:2:8: error: this '{' is never closed"},
        {"fn f() {\n  if p\n    g()\n  }\n  return 1\n}", "expected '{'"},
        {"schedule f {\n  parallel(i)\n}", "out.parallel"},
        {"@fp(loose) export fn f() { }", "'strict' or 'fast'"},
        {"@fp(fast) fn f() { }", "before 'export fn'"},
        {"@ufnuc export fn f() { }", "did you mean '@ufunc'"},
        {"@ufunc(1) export fn f() { }", "no argument"},
        {"@ufunc @ufunc export fn f() { }", "twice"},
        {"@identity(0) export fn f() { }", "add '@ufunc'"},
        {"fn f(@strided x: f32[n]) { }", "array parameter of an export"},
        {"export fn f(@strided x: f32) { }", "array parameter of an export"},
        {"export fn f(inout @strided x: f32[n]) { }", "before 'inout'"},
        {"export fn f(@align(48) x: f32[n]) { }", "power of two"},
        {"export fn f(@strided @colmajor x: f32[n, m]) { }", "cannot be combined"},
    };
    for (const Refusal& refusal : refusals) {
        checkOneError(refusal.text + "\nfn g() => 2", refusal.says);
    }
}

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
