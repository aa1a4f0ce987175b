#include "support/diagnostics.h"

#include "support/excerpt.h"

#include <fmt/format.h>

#include <map>

namespace arrayc {
namespace {

/// More would scroll the first, which matters most, far out of sight.
constexpr size_t maximumShownErrors = 50;

std::string renderOne(const Sources& sources, const Diagnostic& error) {
    std::string text =
        fmt::format("{}: error: {}\n", error.span.file ? sources.describe(error.span) : "arrayc", error.text);
    if (error.span.file) {
        text += excerpt(sources, error.span, error.underlined);
    }
    for (const Diagnostic::Remark& remark : error.remarks) {
        if (remark.span.file) {
            text += fmt::format("{}: {}: {}\n{}", sources.describe(remark.span), remark.label, remark.text,
                                excerpt(sources, remark.span));
        } else {
            text += fmt::format("{}: {}\n", remark.label, remark.text);
        }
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
    remarks.push_back({"help", std::move(remark), {}});
    return *this;
}

Diagnostic& Diagnostics::error(Span span, std::string text) {
    return errors.emplace_back(Diagnostic{.span = span, .text = std::move(text)});
}

std::string Diagnostics::render(const Sources& sources) const {
    // Errors without a span come last, in the order in which they were reported.
    std::map<std::pair<Span, size_t>, const Diagnostic*> ordered;
    for (const Diagnostic& error : errors) {
        ordered.try_emplace({error.span, error.span.file ? 0 : ordered.size()}, &error);
    }
    std::string text;
    size_t shown = 0;
    for (auto entry = ordered.begin(); entry != ordered.end() && shown < maximumShownErrors; ++entry, ++shown) {
        text += renderOne(sources, *entry->second);
    }
    if (ordered.size() > maximumShownErrors) {
        text += fmt::format("arrayc: note: only the first {} errors are shown\n", maximumShownErrors);
    }
    return text;
}

} // namespace arrayc
