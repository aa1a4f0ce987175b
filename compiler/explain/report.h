#pragma once

#include "support/source.h"

#include <map>

namespace arrayc::explain {

/// Sentences, each under the source line that it is about.
class Report {
public:
    explicit Report(const Sources& sources) : sources(sources) {}

    /// A sentence that the line has already is dropped.
    void add(Span span, std::string sentence);
    /// It starts at the line of `first`, and the lines before that come last.
    [[nodiscard]] std::string text(Span first) const;

private:
    const Sources& sources;
    std::map<Span, std::vector<std::string>> lines;
};

} // namespace arrayc::explain
