#pragma once

// What the mutator writes. In a pattern, $E stands for the text that it replaces, $X for any expression of the
// program, $S for a statement, $V for a variable, $N for a literal, $T for a type, $O for an operator and $F for a
// builtin function.

namespace arrayc::fuzz {

// clang-format off
constexpr const char* literals[] = {
    "0", "1", "2", "3", "-1", "-2", "8", "9", "64", "255", "256", "65536", "2147483648", "4294967296", "(2 ** 48)",
    "(2 ** 62)", "9223372036854775807", "(-9223372036854775808)", "18446744073709551615", "(2 ** 64)", "(10 ** 400)",
    "0.0", "-0.0", "0.5", "1e308", "5e-324", "2j", "inf", "nan", "pi", "true", "false", "none", "[1, 2, 3]", "[0.5]",
    "[[1, 2], [3, 4]]", "[true, false]", "[]", "(0, 1)",
};

constexpr const char* types[] = {
    "bool", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64", "f32", "f64", "c64", "c128",
};

constexpr const char* operators[] = {
    "+", "-", "*", "/", "//", "%", "**", "@", "&", "|", "^", "<<", ">>", "<", "<=", ">", ">=", "==", "!=", "and", "or",
};

constexpr const char* assignments[] = {"=", "+=", "-=", "*=", "/=", "//=", "%=", "**=", "&=", "|=", "^=", "<<=", ">>="};

constexpr const char* expressionPatterns[] = {
    "$X", "$X", "$X", "$V", "$V", "$N", "$N", "$N", "($E $O $X)", "($X $O $E)", "($E $O $N)", "($N $O $N)", "-$E", "~$E",
    "(not $E)", "($E if $X else $X)", "($X if $V < $N else $E)", "($N <= $E < $X)", "$E, $X", "($E, $X)", "[$E, $X]",
    "$F", "$F($E)", "$F($E)", "$F($N)", "$F($E, $X)", "$F($E, $N)", "$F($X, $E, $X)", "$F($E, $N, $N)", "$V($E)",
    "$F($E, axis=$N)", "$F($E, $X, axis=$N)", "$F($E, axis=$N, keepdims=true)", "$E, axis=$N", "$E, ddof=$X",
    "$F(fn(p, q) => p $O q, $X, $E)", "$F($T[$X], $E)", "$F($T, $E)", "$F($E for g in $X..$X)",
    "$F($E for g in 0..$V, h in 0..g if $X)", "pad($E, $X, mode=\"reflect\")", "reshape($E, $N, -1)",
    "where($E > $N, $X, $E)", "map(fn(p) => p $O $X, $E)", "(fn(p) => $E)($X)", "(fn(p) => p(p))($E)", "fn(p) => $E",
    "(fn() { $S; return $E })()", "$T", "$T($E)", "$T[$E]", "zeros($T[$X, $N])", "full($T[$N], $E)", "arange($E)",
    "$E[$X]", "$E[$N]", "$E[$X, $X]", "$E[$X:$X]", "$E[$N:$N:$N]", "$E[::$X]", "$E[:, none]", "$E[..., $X]",
    "$E[$E > $N]", "$E[:, [0, 1]]", "$E.T", "$E.shape", "$E.shape[$N]", "$E.size", "$E.dtype($X)", "len($E)",
    "[$E for g in 0..$X]", "[$E for g in $N..$X step $N, h in 0..$V]", "[$E[g:] for g in 0..$V]",
};

constexpr const char* statementPatterns[] = {
    "", "$S", "$S\n$E", "$E\n$S", "let $V = $X\n$E", "var $V = $X\n$E", "$E\nvar $V: $T = $X", "let $V, $V = $X\n$E",
    "$E\n$V = $X", "$E\n$V[$X] += $X", "$E\n$V[$X:] = $X", "$E\n$V, $V = $X, $X", "$E\n$V = max($V, $X)",
    "if $X { $E }", "if $V > $N { $E } else { $S }", "if $V > $N { return $X }\n$E", "if $V > $N { break }\n$E",
    "if $V > $N { continue }\n$E", "if true { $E }", "if false { $E }", "for $V in 0..$X { $E }",
    "for g in $N..$N step $N { $E }", "parfor $V in 0..$X { $E }", "parfor g in 0..$V, h in 0..$X { $E }",
    "@unchecked parfor g in 0..$V { $E }", "while $V < $X { $E }", "while true { $E }", "assert $X, \"no\"\n$E",
    "print($X, \"and\", $X)\n$E", "return $X", "return", "let $V = fn(p) { $E }",
};
// clang-format on

} // namespace arrayc::fuzz
