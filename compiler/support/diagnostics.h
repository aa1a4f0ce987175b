#pragma once

#include "support/source.h"

#include <deque>
#include <string>
#include <vector>

namespace arrayc {

/// One error. The methods add to it, and chain.
struct Diagnostic {
    struct Remark {
        std::string label;
        std::string text;
        Span span;
    };

    Span span;
    std::string text;
    std::vector<Span> underlined;
    std::vector<Remark> remarks;

    /// Marks an operand on the error's line.
    Diagnostic& underline(Span operand);
    Diagnostic& note(std::string remark, Span place = {});
    /// Suggests a fix, unless the text is empty.
    Diagnostic& help(std::string remark);
};

/// The errors of one compilation.
class Diagnostics {
public:
    /// An error with no span is printed as `arrayc: error: text`.
    Diagnostic& error(Span span, std::string text);

    [[nodiscard]] bool any() const { return !errors.empty(); }
    [[nodiscard]] size_t count() const { return errors.size(); }

    /// The errors in source order, each with its line and caret. Only the first error at a span is shown, since a
    /// function is checked again at each call.
    [[nodiscard]] std::string render(const Sources& sources, bool inColour = false) const;

private:
    std::deque<Diagnostic> errors;
};

} // namespace arrayc
