#pragma once

#include <span>
#include <string_view>

namespace arrayc::prelude {

/// Goes before the name of each file in positions, so that no file of a user's has that name.
constexpr std::string_view folder = "<prelude>/";

struct File {
    /// Without a folder, such as `math.arr`.
    std::string_view name;
    std::string_view text;
};

/// The `.arr` files of this folder, in the order of their names. The build embeds them in the compiler.
std::span<const File> files();

} // namespace arrayc::prelude
