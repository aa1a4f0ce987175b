#include "catch.h"
#include "parsed.h"

using namespace arrayc;

namespace {

std::string expression(const std::string& text) {
    constexpr std::string_view prefix = "const c = ";
    std::string dump = Parsed(std::string(prefix) + text).dump();
    return dump.starts_with(prefix) ? dump.substr(prefix.size(), dump.size() - prefix.size() - 1) : dump;
}

/// The dump of a function's body, without the first line.
std::string body(const std::string& text) {
    std::string dump = Parsed("fn f() {\n" + text + "\n}").dump();
    return dump.starts_with("fn f()\n") ? dump.substr(dump.find('\n') + 1) : dump;
}

} // namespace

TEST_CASE("operators bind as Python's do") {
    CHECK(expression("a - b - c") == "(- (- a b) c)");
    CHECK(expression("a + b * c @ d // e % f / g") == "(+ a (/ (% (// (@ (* b c) d) e) f) g))");
    CHECK(expression("a | b ^ c & d << e + f") == "(| a (^ b (& c (<< d (+ e f)))))");
    CHECK(expression("-a ** -b ** c * ~d") == "(* (- (** a (- (** b c)))) (~ d))");
    CHECK(expression("a or b and not c == d & e") == "(or a (and b (not (compare c == (& d e)))))");
    CHECK(expression("0 <= i < n") == "(compare 0 <= i < n)");
    CHECK(expression("(a < b) != c") == "(compare (compare a < b) != c)");
    CHECK(expression("a if p else b if q or r else c") == "(if p a (if (or q r) b c))");
    CHECK(expression("-a.T[0](b)") == "(- (call (index (. a T) 0) b))");
}

TEST_CASE("literals have their values") {
    CHECK(expression("[1_000, 0xFf, 0x1e+1, 00]") == "(array 1000 255 (+ 30 1) 0)");
    CHECK(expression("[1.5, 2., .5, 1e-3, 1_0.2_5E+1, 2.5j, 3j]") == "(array 1.5 2.0 0.5 0.001 102.5 2.5j 3.0j)");
    CHECK(expression("[5e-324, 1e-999, 1.7976931348623157e308]") == "(array 5e-324 0.0 1.7976931348623157e+308)");
    CHECK(expression("340282366920938463463374607431768211456") == "340282366920938463463374607431768211456");
    CHECK(expression("true, false, none") == "(tuple true false none)");

    Parsed parsed(R"(const c = 0xffffffffffffffff; const s = "a\t\"#\\ü")");
    CHECK(std::get<ast::IntegerLiteral>(parsed.tree.expressions[0].node).value.isNonNegative());
    CHECK(std::get<ast::StringLiteral>(parsed.tree.expressions[1].node).value == "a\t\"#\\ü");
}

TEST_CASE("brackets hold indices, tuples, comprehensions and generators") {
    CHECK(expression("a[1:-1, ::2, :, i:, none, ...,]") ==
          "(index a (slice 1 (- 1) _) (slice _ _ 2) (slice _ _ _) (slice i _ _) none ...)");
    CHECK(expression("((a), (b,))") == "(tuple a (tuple b))");
    CHECK(expression("[i for i in 0..n - 1, j in 1.5..a | b step step,]") ==
          "(comprehension i (range i 0 (- n 1) _) (range j 1.5 (| a b) step))");
    CHECK(expression("sum(a if p else b for i in 0..n, j in 0..i if i > j, axis=0)") ==
          "(call sum (generator (if p a b) (range i 0 n _) (range j 0 i _) (compare i > j)) axis=0)");
    CHECK(expression("map(fn(x) => x, a)") == "(call map (fn (x)\n  return x) a)");
}

TEST_CASE("every statement is parsed") {
    CHECK(body("let a: f32, _ = 1, 2; var b: a.dtype[n] = 0") ==
          "  let a: f32, _ = (tuple 1 2)\n  var b: (. a dtype)[n] = 0\n");
    CHECK(body("a[i][j], b = b, a") == "  (index (index a i) j), b = (tuple b a)\n");
    CHECK(body("if p { return } else if q { return a, b } else { f() }") ==
          "  if p\n    return _\n  else if q\n    return (tuple a b)\n  else\n    (call f)\n");
    CHECK(body("while p { for i in 0..n { break }; continue }") ==
          "  while p\n    for (range i 0 n _)\n      break\n    continue\n");
    CHECK(body("@unchecked\nparfor i in 0..n, j in 0..m { }") ==
          "  @unchecked parfor (range i 0 n _) (range j 0 m _)\n");
    CHECK(body("assert p, \"why\"; assert q") == "  assert p \"why\"\n  assert q \"\"\n");
    for (std::string op : {"+", "-", "*", "/", "//", "%", "**", "&", "|", "^", "<<", ">>"}) {
        CHECK(body("a " + op + "= 1") == "  a " + op + "= 1\n");
    }
}

TEST_CASE("a statement goes on past a newline only where the rules say so") {
    CHECK(body("a =\n b +\n c\n * d # why\n\n and e") == "  a = (and (+ b (* c d)) e)\n");
    CHECK(body("a = b @\n c,\n f(\n d\n @ e\n)") == "  a = (tuple (@ b c) (call f (@ d e)))\n");
    CHECK(body("a = b\n(f)(c)") == "  a = b\n  (call f c)\n");
    CHECK(body("a = b\nif p { }\nelse { f() }") == "  a = b\n  if p\n  else\n    (call f)\n");
    CHECK(body("return\nf()") == "  return _\n  (call f)\n");
    CHECK(body("g(fn() {\n a = b\n (f)(c)\n}\n)") == "  (call g (fn ()\n    a = b\n    (call f c)))\n");
}

TEST_CASE("every declaration is parsed") {
    Parsed parsed(R"(
import "filters.arr"
extern fn j0(x: f64) -> f64
fn pair(x) => x, x
@ufunc @identity(-1)
@fp(fast) export fn total<T: f32 | f64, U: u8>(
    @strided @align(64) inout x: T[n, m + 1],
) -> (kept: T[k <= n, 2], U) { }
schedule total {
    out.split(y, a, b, 32).parallel(a); rows.inline()
}
const schedule = 1
)");
    CHECK(parsed.dump() == "import \"filters.arr\"\n"
                           "const schedule = 1\n"
                           "extern fn j0(x: f64) -> (f64)\n"
                           "fn pair(x)\n  return (tuple x x)\n"
                           "@ufunc @identity((- 1)) @fp(fast) export fn total<T: f32 | f64, U: u8>"
                           "(@strided @align(64) inout x: T[n, (+ m 1)]) -> (kept: T[k <= n, 2], U)\n"
                           "schedule total\n  out (split y a b 32) (parallel a)\n  rows (inline)\n");
}

TEST_CASE("functions are listed in source order, with the comment above them") {
    Parsed parsed(
        "# apart\r\n\r\n# One.\r\n#\r\n#  Two.\r\n@fp(fast)\r\nexport fn f() => fn(x) => x # beside\r\nfn g() { }");
    const auto& functions = parsed.tree.functions;
    REQUIRE(functions.size() == 3);
    CHECK(functions[0].comment == "One.\n\n Two.");
    CHECK(functions[1].linkage == ast::Linkage::Lambda);
    CHECK(functions[2].name.text == "g");
    CHECK(functions[2].comment.empty());
}

TEST_CASE("spans cover an expression's parentheses, and a statement up to its block") {
    Parsed parsed("fn f() { while (a + b) * c { } }");
    const ast::Stmt& loop = parsed.tree.statements.back();
    CHECK(parsed.sources.text(loop.span) == "while (a + b) * c");
    CHECK(parsed.sources.text(parsed.tree[std::get<ast::While>(loop.node).condition].span) == "(a + b) * c");
}

TEST_CASE("how a file was saved changes nothing") {
    std::string plain = Parsed("fn f() {\n  a = 1 # one\n  b = 2\n}\n").dump();
    CHECK(Parsed("\xEF\xBB\xBF"
                 "fn f() {\r\n\ta = 1 # öne\r\n\tb = 2\r\n}")
              .dump() == plain);
    CHECK(Parsed("fn f() {\r  a = 1 # one\r  b = 2\r}\r# end").dump() == plain);
    CHECK(Parsed("").dump().empty());
}

TEST_CASE("tokens are listed with their positions") {
    Sources sources;
    Diagnostics diagnostics;
    CHECK(syntax::dumpTokens(sources, sources.add("t.arr", "let \"ü\" 0..n\n\n x"), diagnostics) ==
          "1:1 keyword let\n1:5 string \"ü\"\n1:9 number 0\n1:10 symbol ..\n1:12 name n\n1:13 newline\n"
          "3:2 name x\n3:3 end\n");
}
