#include "syntax/encoding.h"

#include "syntax/limits.h"

#include <fmt/format.h>
#include <llvm/Support/ConvertUTF.h>

namespace arrayc::syntax {
namespace {

/// The name of the encoding with wide units that `text` is in, or nothing. Without a byte-order mark, the zero bytes of
/// the first two characters give UTF-16 away.
std::string_view wideEncoding(std::string_view text) {
    using namespace std::string_view_literals;
    if (text.starts_with("\xFF\xFE\0\0"sv) || text.starts_with("\0\0\xFE\xFF"sv)) {
        return "UTF-32";
    }
    bool alternates = text.size() >= 4 && (text[0] == 0) != (text[1] == 0) && (text[0] == 0) == (text[2] == 0) &&
                      (text[1] == 0) == (text[3] == 0);
    return text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") || alternates ? "UTF-16" : "";
}

} // namespace

bool checkEncoding(const Sources& sources, FileId file, Diagnostics& diagnostics) {
    std::string_view text = sources.text(file);
    auto byteAt = [&](size_t offset) {
        return Span{file, static_cast<uint32_t>(offset), static_cast<uint32_t>(offset + 1)};
    };
    if (text.size() > maximumFileSize) {
        diagnostics.error(byteAt(0), fmt::format("the file is larger than {} MiB", maximumFileSize >> 20))
            .help("pass large tables to the function as arguments");
        return false;
    }
    if (std::string_view encoding = wideEncoding(text); !encoding.empty()) {
        diagnostics.error(byteAt(0), fmt::format("the file is encoded as {}", encoding)).help("save it as UTF-8");
        return false;
    }
    if (size_t zero = text.find('\0'); zero != std::string_view::npos) {
        diagnostics.error(byteAt(zero), "the file holds a NUL byte, so it is not source text")
            .help("give a .arr file saved as UTF-8");
        return false;
    }
    const auto* first = reinterpret_cast<const llvm::UTF8*>(text.data());
    const llvm::UTF8* reached = first;
    if (!llvm::isLegalUTF8String(&reached, first + text.size())) {
        diagnostics.error(byteAt(reached - first), fmt::format("byte 0x{:02X} is not valid UTF-8", *reached))
            .help("save the file as UTF-8");
        return false;
    }
    return true;
}

} // namespace arrayc::syntax
