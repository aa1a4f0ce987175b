#include "run/npy.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/raw_ostream.h>

namespace arrayc::run {
namespace {

using ir::Element;

constexpr std::string_view magic = "\x93NUMPY";
/// The header is padded so that the data starts at a multiple of this.
constexpr size_t dataAlignment = 64;
/// NumPy refuses a longer header too.
constexpr size_t longestHeader = 10'000;

/// Without the byte order, as in `f4`.
std::string codeOf(Element element) {
    return fmt::format("{}{}", ir::nameOf(element).front(), ir::bytesOf(element));
}

std::string printable(llvm::StringRef text) {
    std::string escaped;
    llvm::raw_string_ostream stream(escaped);
    llvm::printEscapedString(text, stream);
    return escaped;
}

/// Takes the header off the front of the file.
llvm::StringRef takeHeader(llvm::StringRef& file) {
    if (!file.consume_front(magic)) {
        const bool isCut = magic.starts_with(file);
        throw Failure{isCut                    ? "it is cut off before its header"
                      : file.starts_with("PK") ? "it is a zip archive, as numpy.savez writes"
                                               : "it is not a .npy file",
                      isCut ? "" : "write one array to each file with numpy.save"};
    }
    const int version = file.empty() ? 1 : static_cast<unsigned char>(file.front());
    if (version < 1 || version > 3) {
        throw Failure{fmt::format("it has version {} of the format, and only 1 to 3 are known", version)};
    }
    const size_t start = version == 1 ? 4 : 6;
    const size_t length = file.size() < start ? 0
                          : version == 1      ? llvm::support::endian::read16le(file.data() + 2)
                                              : llvm::support::endian::read32le(file.data() + 2);
    if (file.size() < start + length) {
        throw Failure{"it is cut off in its header"};
    }
    const llvm::StringRef header = file.substr(start, length);
    file = file.drop_front(start + length);
    return header.take_front(longestHeader);
}

/// The header is a Python dictionary. `pattern` has one group, for the value.
llvm::StringRef entryOf(llvm::StringRef header, std::string_view key, std::string_view pattern) {
    llvm::SmallVector<llvm::StringRef> groups;
    if (!llvm::Regex(fmt::format(R"(['"]{}['"] *: *{})", key, pattern)).match(header, &groups)) {
        throw Failure{fmt::format("its header has no valid '{}'", key)};
    }
    return groups[1];
}

Element elementOf(llvm::StringRef type) {
    if (type.starts_with("[")) {
        throw Failure{"it holds a structured array", "save one of its fields"};
    }
    const llvm::StringRef code = type.ltrim("'\"<>|=");
    if (code.starts_with("O")) {
        throw Failure{"it holds Python objects", "convert the array to numbers first, as with astype(float)"};
    }
    for (int number = 0; number < static_cast<int>(Element::Pointer); ++number) {
        if (code == codeOf(static_cast<Element>(number))) {
            return static_cast<Element>(number);
        }
    }
    throw Failure{fmt::format("its dtype '{}' is not a type of the language", printable(type.drop_front()))};
}

Shape shapeOf(llvm::StringRef tuple) {
    llvm::SmallVector<llvm::StringRef> items;
    // Python 2 wrote an L after each number.
    llvm::SplitString(tuple, items, ", L");
    Shape shape;
    for (const llvm::StringRef item : items) {
        if (item.getAsInteger(10, shape.emplace_back()) || shape.back() < 0) {
            throw Failure{"its header has no valid 'shape'"};
        }
    }
    return shape;
}

} // namespace

Array readNpy(std::string_view file) {
    llvm::StringRef data = file;
    const llvm::StringRef header = takeHeader(data);
    const llvm::StringRef type = entryOf(header, "descr", R"((\[|['"][^'"]*))");
    const Element element = elementOf(type);
    const bool isFortran = entryOf(header, "fortran_order", "(True|False)") == "True";
    Shape shape = shapeOf(entryOf(header, "shape", R"(\(([^)]*)\))"));
    if (data.size() < bytesOf(element, shape)) {
        throw Failure{fmt::format("it is cut off: {} needs {} bytes of data, and it has {}", describe(element, shape),
                                  bytesOf(element, shape), data.size())};
    }
    if (isFortran) {
        std::ranges::reverse(shape);
    }
    Array array(element, shape);
    const std::span<char> bytes = array.bytes();
    std::copy_n(data.begin(), bytes.size(), bytes.begin());
    const size_t width = ir::bytesOf(ir::partOf(element));
    for (size_t start = 0; type.contains('>') && start < bytes.size(); start += width) {
        std::ranges::reverse(bytes.subspan(start, width));
    }
    return isFortran ? array.withReversedAxes() : std::move(array);
}

std::string writeNpy(const Array& array) {
    std::string header = fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                                     ir::bytesOf(array.element) == 1 ? '|' : '<', codeOf(array.element),
                                     fmt::join(array.shape, ", "), array.shape.size() == 1 ? "," : "");
    std::string file = std::string(magic) + std::string{1, 0, 0, 0};
    header.resize(llvm::alignTo(file.size() + header.size() + 1, dataAlignment) - file.size() - 1, ' ');
    llvm::support::endian::write16le(&file[file.size() - 2], header.size() + 1);
    return file.append(header).append("\n").append(array.bytes().data(), array.bytes().size());
}

} // namespace arrayc::run
