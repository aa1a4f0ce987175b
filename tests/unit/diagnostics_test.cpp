#include "catch.h"
#include "support/diagnostics.h"

#include <algorithm>

using namespace arrayc;

namespace {

struct OneFile {
    Sources sources;
    FileId file;
    Diagnostics diagnostics;

    explicit OneFile(std::string text) : file(sources.add("t.arr", std::move(text))) {}

    [[nodiscard]] Span find(std::string_view part) const {
        auto begin = static_cast<uint32_t>(sources.text(file).find(part));
        return {file, begin, begin + static_cast<uint32_t>(part.size())};
    }
    [[nodiscard]] std::string render() const { return diagnostics.render(sources); }
};

} // namespace

TEST_CASE("positions count lines of every style, and characters") {
    OneFile one("\xEF\xBB\xBFone\r\ntwo\rthree\n\"äö\" four");
    CHECK(one.sources.describe(one.find("one")) == "t.arr:1:1");
    CHECK(one.sources.describe(one.find("two")) == "t.arr:2:1");
    CHECK(one.sources.describe(one.find("hree")) == "t.arr:3:2");
    CHECK(one.sources.describe(one.find("four")) == "t.arr:4:6");
    CHECK(one.sources.text(one.sources.lineOf(one.find("ne"))) == "one");
    CHECK(one.sources.text(one.sources.lineOf(one.find("four"))) == "\"äö\" four");
}

TEST_CASE("an error shows its line, its operands and its remarks") {
    OneFile one("var t = 0\n  let s = a[:, 2:] + a[:, 1:]\n");
    one.diagnostics.error(one.find("+"), "cannot add")
        .underline(one.find("a[:, 2:]"))
        .underline(one.find("a[:, 1:]"))
        .note("axis 1 differs by 1")
        .note("declared here", one.find("var"))
        .help("slice both alike");
    CHECK(one.render() == "t.arr:2:20: error: cannot add\n"
                          "    let s = a[:, 2:] + a[:, 1:]\n"
                          "            ~~~~~~~~ ^ ~~~~~~~~\n"
                          "note: axis 1 differs by 1\n"
                          "t.arr:1:1: note: declared here\n"
                          "    var t = 0\n"
                          "    ^~~\n"
                          "help: slice both alike\n");
}

TEST_CASE("the caret stays in place after tabs, wide characters and control characters") {
    OneFile one("\tf(\"日本é\x1B\",\tbad)");
    one.diagnostics.error(one.find("bad"), "no");
    CHECK(one.render() == "t.arr:1:12: error: no\n"
                          "    f(\"日本é\uFFFD\", bad)\n"
                          "                ^~~\n");
}

TEST_CASE("a span over several lines is marked to the end of its first") {
    OneFile one("f(a,\n  b)");
    one.diagnostics.error(one.find("(a,\n  b)"), "no");
    CHECK(one.render() == "t.arr:1:2: error: no\n    f(a,\n     ^~~\n");
}

TEST_CASE("a long line is cut around the caret") {
    OneFile one(std::string(5000, 'a') + " bad " + std::string(5000, 'z'));
    one.diagnostics.error(one.find("bad"), "no");
    std::string shown = "    ..." + std::string(69, 'a') + " bad " + std::string(66, 'z') + "...\n";
    CHECK(one.render() == "t.arr:1:5002: error: no\n" + shown + std::string(shown.find("bad"), ' ') + "^~~\n");
}

TEST_CASE("errors come in source order, once for each span") {
    OneFile one("a b");
    one.diagnostics.error({}, "nowhere");
    one.diagnostics.error(one.find("b"), "second");
    one.diagnostics.error(one.find("a"), "first");
    one.diagnostics.error(one.find("b"), "again");
    one.diagnostics.error({}, "also nowhere");
    CHECK(one.render() == "t.arr:1:1: error: first\n    a b\n    ^\n"
                          "t.arr:1:3: error: second\n    a b\n      ^\n"
                          "arrayc: error: nowhere\narrayc: error: also nowhere\n");
}

TEST_CASE("a flood of errors is cut short") {
    OneFile one(std::string(500, 'a'));
    for (uint32_t offset = 0; offset < 500; ++offset) {
        one.diagnostics.error({one.file, offset, offset + 1}, "no");
    }
    std::string text = one.render();
    CHECK(std::ranges::count(text, '^') == 50);
    CHECK(text.ends_with("only the first 50 errors are shown\n"));
}
