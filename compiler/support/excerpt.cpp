#include "support/excerpt.h"

#include <fmt/format.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Unicode.h>

#include <algorithm>

namespace arrayc {
namespace {

/// A line of up to this many bytes is shown whole.
constexpr uint32_t longestShownLine = 140;
constexpr std::string_view indentation = "    ";
constexpr std::string_view omission = "...";

/// One character of the source, as a terminal shows it.
struct Glyph {
    std::string_view text;
    uint32_t sourceBytes = 1;
    size_t columns = 1;
};

Glyph firstGlyph(std::string_view text) {
    constexpr std::string_view replacement = "\uFFFD";
    if (text.front() == '\t') {
        return {.text = " "};
    }
    const auto* bytes = reinterpret_cast<const llvm::UTF8*>(text.data());
    if (!llvm::isLegalUTF8Sequence(bytes, bytes + text.size())) {
        return {.text = replacement};
    }
    uint32_t length = llvm::getNumBytesForUTF8(*bytes);
    int columns = llvm::sys::unicode::columnWidthUTF8(text.substr(0, length));
    if (columns < 0 || *bytes < ' ' || *bytes == 0x7F) {
        return {.text = replacement, .sourceBytes = length};
    }
    return {text.substr(0, length), length, static_cast<size_t>(columns)};
}

/// The part of `line` that is shown, cut between characters.
Span windowAround(std::string_view text, Span line, uint32_t caret) {
    if (line.end - line.begin <= longestShownLine) {
        return line;
    }
    auto characterStart = [&](uint32_t offset) {
        while (offset > line.begin && offset < line.end && !startsCharacter(text[offset])) {
            --offset;
        }
        return offset;
    };
    uint32_t begin = std::min(caret - std::min(caret - line.begin, longestShownLine / 2), line.end - longestShownLine);
    uint32_t shownBegin = characterStart(begin);
    // Only invalid UTF-8 has a longer run of continuation bytes.
    if (begin - shownBegin >= UNI_MAX_UTF8_BYTES_PER_CODE_POINT) {
        shownBegin = begin;
    }
    return {line.file, shownBegin, std::max(characterStart(begin + longestShownLine), caret)};
}

} // namespace

std::string excerpt(const Sources& sources, Span place, std::span<const Span> underlined) {
    std::string_view text = sources.text(place.file);
    Span line = sources.lineOf(place);
    size_t indent = sources.text(line).find_first_not_of(" \t");
    if (indent == std::string_view::npos) {
        return "";
    }
    uint32_t caret = std::min(place.begin, line.end);
    line.begin = std::min(line.begin + static_cast<uint32_t>(indent), caret);
    Span window = windowAround(text, line, caret);

    std::string shown(window.begin > line.begin ? omission : "");
    std::string marks(shown.size(), ' ');
    size_t caretColumn = marks.size();
    for (uint32_t offset = window.begin; offset < window.end;) {
        auto covers = [&](Span span) { return span.file == place.file && span.begin <= offset && offset < span.end; };
        Glyph glyph = firstGlyph(text.substr(offset));
        shown += glyph.text;
        marks.append(glyph.columns, covers(place) || std::ranges::any_of(underlined, covers) ? '~' : ' ');
        offset += glyph.sourceBytes;
        if (offset <= caret) {
            caretColumn = marks.size();
        }
    }
    marks.resize(std::max(marks.size(), caretColumn + 1), ' ');
    marks[caretColumn] = '^';
    marks.erase(marks.find_last_not_of(' ') + 1);
    return fmt::format("{0}{1}{2}\n{0}{3}\n", indentation, shown, window.end < line.end ? omission : "", marks);
}

} // namespace arrayc
