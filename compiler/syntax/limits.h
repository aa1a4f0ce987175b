#pragma once

// What the front end refuses, so that no input exhausts the compiler's stack or time.

#include <cstddef>

namespace arrayc::syntax {

/// Brackets, blocks and prefix operators inside each other. The parser recurses once for each.
constexpr size_t maximumNesting = 256;

/// Levels of the syntax tree, where each link of `a + b + c` or `else if` is one. Later phases recurse once for each.
constexpr size_t maximumTreeDepth = 2000;

/// Characters in a number. Every `f64` can be written exactly in 1,100.
constexpr size_t maximumNumberLength = 2000;

/// Bytes in a file. A `Span` could count further, but the tree takes some 50 times the memory of the text.
constexpr size_t maximumFileSize = size_t{64} << 20;

/// The lexer and the parser each give up after this many errors; the file is then hardly a program at all.
constexpr size_t maximumErrors = 100;

} // namespace arrayc::syntax
