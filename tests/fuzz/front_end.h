#pragma once

#include <string_view>

namespace arrayc::fuzz {

/// Parses and checks a program, and renders its errors. Aborts if the IR of a program without errors is broken.
/// Form feeds divide the text into files. The first is the input, and `import "1"` names the second.
/// A file that starts with `fn.` is IR text. Gives the number of errors.
size_t checkProgram(std::string_view text);

} // namespace arrayc::fuzz
