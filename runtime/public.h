#pragma once

// What every library exports. `api.h` is C, and its text goes into each header that the compiler writes.

#include <cstdint>

struct [[gnu::visibility("hidden")]] arrayc_context;

#pragma GCC visibility push(default)
extern "C" {
#include "runtime/api.h"
}
#pragma GCC visibility pop
