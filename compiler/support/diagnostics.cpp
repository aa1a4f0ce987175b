#include "support/diagnostics.h"

#include "support/excerpt.h"

#include <fmt/color.h>
#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>

#include <map>

namespace arrayc {
namespace {

/// More would scroll the first, which matters most, far out of sight.
constexpr size_t maximumShownErrors = 50;

/// A heading and its excerpt, if it has a place. Without one, it starts with `fallback`.
std::string renderPart(const Sources& sources, const Diagnostic::Remark& part, std::string_view fallback,
                       std::span<const Span> underlined, bool inColour) {
    const auto paint = [&](fmt::text_style style, std::string_view text) {
        return inColour ? fmt::format(style, "{}", text) : std::string(text);
    };
    const fmt::terminal_color colour = part.label == "error" ? fmt::terminal_color::red : fmt::terminal_color::cyan;
    const std::string place = part.span.file ? sources.describe(part.span) + ": " : std::string(fallback);
    const std::string label = paint(fmt::emphasis::bold | fg(colour), part.label + ":");
    std::string text = fmt::format("{}{} {}\n", paint(fmt::emphasis::bold, place), label, part.text);
    if (const std::string lines = part.span.file ? excerpt(sources, part.span, underlined) : ""; !lines.empty()) {
        const auto [line, marks] = llvm::StringRef(lines).rtrim().split('\n');
        text += fmt::format("{}\n{}\n", line.str(), paint(fg(fmt::terminal_color::green), marks));
    }
    return text;
}

std::string renderOne(const Sources& sources, const Diagnostic& error, bool inColour) {
    std::string text = renderPart(sources, {"error", error.text, error.span}, "arrayc: ", error.underlined, inColour);
    for (const Diagnostic::Remark& remark : error.remarks) {
        text += renderPart(sources, remark, "", {}, inColour);
    }
    return text;
}

} // namespace

Diagnostic& Diagnostic::underline(Span operand) {
    underlined.push_back(operand);
    return *this;
}

Diagnostic& Diagnostic::note(std::string remark, Span place) {
    remarks.push_back({"note", std::move(remark), place});
    return *this;
}

Diagnostic& Diagnostic::help(std::string remark) {
    if (!remark.empty()) {
        remarks.push_back({"help", std::move(remark), {}});
    }
    return *this;
}

Diagnostic& Diagnostics::error(Span span, std::string text) {
    return errors.emplace_back(Diagnostic{.span = span, .text = std::move(text)});
}

std::string Diagnostics::render(const Sources& sources, bool inColour) const {
    // Errors without a span come last, in the order in which they were reported.
    std::map<std::pair<Span, size_t>, const Diagnostic*> ordered;
    for (const Diagnostic& error : errors) {
        ordered.try_emplace({error.span, error.span.file ? 0 : ordered.size()}, &error);
    }
    std::string text;
    size_t shown = 0;
    for (auto entry = ordered.begin(); entry != ordered.end() && shown < maximumShownErrors; ++entry, ++shown) {
        text += renderOne(sources, *entry->second, inColour);
    }
    if (ordered.size() > maximumShownErrors) {
        text += fmt::format("arrayc: note: only the first {} errors are shown\n", maximumShownErrors);
    }
    return text;
}

} // namespace arrayc
