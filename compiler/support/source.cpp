#include "support/source.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace arrayc {
namespace {

constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";

/// A line ends with LF, CRLF or a lone CR.
std::vector<uint32_t> findLineStarts(std::string_view text) {
    std::vector<uint32_t> starts = {0};
    for (size_t offset = 0; offset < text.size(); ++offset) {
        if (text[offset] == '\n' || (text[offset] == '\r' && text.substr(offset + 1, 1) != "\n")) {
            starts.push_back(static_cast<uint32_t>(offset + 1));
        }
    }
    return starts;
}

/// Counts from 0.
size_t lineIndex(const std::vector<uint32_t>& starts, uint32_t offset) {
    return static_cast<size_t>(std::upper_bound(starts.begin(), starts.end(), offset) - starts.begin()) - 1;
}

} // namespace

std::string withoutSpaces(std::string_view text) {
    std::string squeezed(text);
    std::erase_if(squeezed, llvm::isSpace);
    return squeezed;
}

FileId Sources::add(std::string name, std::string text) {
    if (text.starts_with(byteOrderMark)) {
        text.erase(0, byteOrderMark.size());
    }
    std::vector<uint32_t> lineStarts = findLineStarts(text);
    files.push_back({std::move(name), std::move(text), std::move(lineStarts)});
    return {static_cast<uint32_t>(files.size() - 1)};
}

const std::string& Sources::name(FileId file) const {
    return files.at(file.index).name;
}

std::string_view Sources::text(FileId file) const {
    return files.at(file.index).text;
}

std::string_view Sources::text(Span span) const {
    return span.file ? text(span.file).substr(span.begin, span.end - span.begin) : std::string_view();
}

LineColumn Sources::locate(Span span) const {
    if (!span.file) {
        return {};
    }
    const std::vector<uint32_t>& starts = files.at(span.file.index).lineStarts;
    size_t line = lineIndex(starts, span.begin);
    auto before = std::ranges::count_if(text({span.file, starts[line], span.begin}), startsCharacter);
    return {static_cast<uint32_t>(line + 1), static_cast<uint32_t>(before + 1)};
}

Span Sources::lineOf(Span span) const {
    if (!span.file) {
        return {};
    }
    const File& file = files.at(span.file.index);
    size_t line = lineIndex(file.lineStarts, span.begin);
    uint32_t begin = file.lineStarts[line];
    auto end = static_cast<uint32_t>(line + 1 < file.lineStarts.size() ? file.lineStarts[line + 1] : file.text.size());
    while (end > begin && (file.text[end - 1] == '\n' || file.text[end - 1] == '\r')) {
        --end;
    }
    return {span.file, begin, end};
}

std::string Sources::describe(Span span) const {
    if (!span.file) {
        return "<unknown>";
    }
    LineColumn place = locate(span);
    return fmt::format("{}:{}:{}", name(span.file), place.line, place.column);
}

std::string Sources::describeWithoutFolder(Span span) const {
    const std::string place = describe(span);
    return place.substr(place.rfind('/') + 1);
}

} // namespace arrayc
