#pragma once

namespace arrayc::runtime {

/// The x86-64 level, 1 to 4, that the CPU and the operating system support.
int supportedLevel();

/// `level`, lowered to the one that `name` stands for. Null, or a name that is no level's, changes nothing.
int cappedLevel(int level, const char* name);

} // namespace arrayc::runtime
