#include "explain/report.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace arrayc::explain {
namespace {

constexpr size_t longestShownLine = 100;

} // namespace

void Report::add(Span span, std::string sentence) {
    std::vector<std::string>& sentences = lines[sources.lineOf(span)];
    if (std::ranges::count(sentences, sentence) == 0) {
        sentences.push_back(std::move(sentence));
    }
}

std::string Report::text(Span first) const {
    using Line = decltype(lines)::value_type;
    const auto start = lines.lower_bound(sources.lineOf(first));
    std::string text;
    for (const auto& [line, sentences] :
         llvm::concat<const Line>(llvm::make_range(start, lines.end()), llvm::make_range(lines.begin(), start))) {
        const llvm::StringRef whole = llvm::StringRef(sources.text(line)).trim();
        const llvm::StringRef shown =
            whole.take_front(longestShownLine).take_while([](char next) { return llvm::isPrint(next); });
        if (line.file) {
            text += fmt::format("{}:{}: {}{}\n", sources.name(line.file), sources.locate(line).line, shown.str(),
                                shown == whole ? "" : "...");
        }
        for (const std::string& sentence : sentences) {
            text += "    " + sentence + "\n";
        }
    }
    return text;
}

} // namespace arrayc::explain
