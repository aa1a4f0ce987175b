#pragma once

#include "support/id.h"

#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace arrayc {

using FileId = Id<struct FileTag>;

/// The bytes `begin..end` of a file. The default span is nowhere.
struct Span {
    FileId file;
    uint32_t begin = 0;
    uint32_t end = 0;

    auto operator<=>(const Span&) const = default;
};

/// From the start of `first` to the end of `last`.
inline Span join(Span first, Span last) {
    return {first.file, first.begin, last.end};
}

/// Both count from 1, and columns count characters.
struct LineColumn {
    uint32_t line = 0;
    uint32_t column = 0;
};

/// Whether a byte of UTF-8 is the first of its character.
inline bool startsCharacter(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0) != 0x80;
}

/// For comparing pieces of source.
std::string withoutSpaces(std::string_view text);

/// The text of every file of one compilation. Views of it stay valid as long as this object.
class Sources {
public:
    /// Takes a file as it was saved; a leading byte-order mark is dropped.
    FileId add(std::string name, std::string text);

    [[nodiscard]] const std::string& name(FileId file) const;
    [[nodiscard]] std::string_view text(FileId file) const;
    [[nodiscard]] std::string_view text(Span span) const;
    [[nodiscard]] LineColumn locate(Span span) const;
    /// The line on which `span` starts, without its line end.
    [[nodiscard]] Span lineOf(Span span) const;
    /// `file:line:column`
    [[nodiscard]] std::string describe(Span span) const;
    /// For the messages of a library, whose bytes must not depend on where it was built.
    [[nodiscard]] std::string describeWithoutFolder(Span span) const;

private:
    struct File {
        std::string name;
        std::string text;
        std::vector<uint32_t> lineStarts;
    };
    std::deque<File> files;
};

} // namespace arrayc
