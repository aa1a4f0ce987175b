# Writes to OUTPUT a C++ source that defines `arrayc::prelude::files()` as the contents of FILES.
list(LENGTH FILES count)
set(entries "")
foreach(path IN LISTS FILES)
    cmake_path(GET path FILENAME name)
    file(READ "${path}" text)
    string(APPEND entries "        File{\"${name}\"sv, R\"prelude(${text})prelude\"sv},\n")
endforeach()

file(WRITE "${OUTPUT}" "#include \"prelude/prelude.h\"

#include <array>

std::span<const arrayc::prelude::File> arrayc::prelude::files() {
    using namespace std::string_view_literals;
    static constexpr std::array<File, ${count}> all = {
${entries}    };
    return all;
}
")
