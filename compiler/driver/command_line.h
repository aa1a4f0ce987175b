#pragma once

#include "driver/options.h"

#include <span>
#include <variant>

namespace arrayc {

enum class ExitStatus : uint8_t { Success = 0, Failure = 1, WrongCommandLine = 2 };

/// Gives options that make sense together, with `header` filled in if one is to be written. Gives a status instead if
/// all has been said: the help, the version, or what is wrong. `arguments` starts with the program's name.
std::variant<Options, ExitStatus> parseCommandLine(std::span<const char* const> arguments);

} // namespace arrayc
