#include "ir/signature.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace arrayc::ir {

std::string Slot::typeText() const {
    return dimensions.empty() ? std::string(nameOf(element))
                              : fmt::format("{}[{}]", nameOf(element), fmt::join(dimensions, ", "));
}

std::vector<std::string> Slot::attributeTexts() const {
    std::vector<std::string> texts;
    if (layout != Layout::RowMajor) {
        texts.emplace_back(isColumnMajor() ? "@colmajor" : "@strided");
    }
    if (alignment > 1) {
        texts.push_back(fmt::format("@align({})", alignment));
    }
    return texts;
}

} // namespace arrayc::ir
