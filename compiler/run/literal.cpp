#include "run/literal.h"

#include "ir/fold.h"

#include <fmt/format.h>
#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/Regex.h>

namespace arrayc::run {
namespace {

using ir::Element;
using llvm::StringRef;

/// Each of these gives false if the text is no such number.
bool readFloat(StringRef text, Element element, char* place) {
    llvm::APFloat real(element == Element::F32 ? llvm::APFloat::IEEEsingle() : llvm::APFloat::IEEEdouble());
    text.consume_front("+");
    // It would take `1e` for 1.
    if (text.rtrim("+-").ends_with_insensitive("e") ||
        llvm::errorToBool(real.convertFromString(text, llvm::APFloat::rmNearestTiesToEven).takeError())) {
        return false;
    }
    llvm::StoreIntToMemory(real.bitcastToAPInt(), reinterpret_cast<uint8_t*>(place), ir::bytesOf(element));
    return true;
}

bool readComplex(StringRef text, Element part, char* place) {
    if (text.starts_with("(") && text.consume_back(")")) {
        text = text.drop_front();
    }
    if (!text.consume_back("j")) {
        return readFloat(text, part, place);
    }
    llvm::SmallVector<StringRef> parts;
    const bool hasBoth = llvm::Regex("^(.*[^eE ]) *([-+]) *([^-+]*([eE][-+][0-9]+)?)$").match(text, &parts);
    return (!hasBoth || readFloat(parts[1], part, place)) &&
           readFloat(hasBoth ? (parts[2] + parts[3]).str() : text, part, place + ir::bytesOf(part));
}

bool readInteger(StringRef text, Element element, char* place) {
    const bool isNegative = text.consume_front("-");
    text.consume_front("+");
    const unsigned radix = text.consume_front("0x") ? 16 : 10;
    uint64_t size = 0;
    if (text.getAsInteger(radix, size) ||
        size > (isNegative ? -static_cast<uint64_t>(ir::lowestOf(element)) : ir::highestOf(element))) {
        return false;
    }
    size = isNegative ? -size : size;
    std::memcpy(place, &size, ir::bytesOf(element));
    return true;
}

bool readElement(StringRef text, Element element, char* place) {
    if (element == Element::Bool && (text.equals_insensitive("true") || text.equals_insensitive("false"))) {
        *place = text.equals_insensitive("true") ? 1 : 0;
        return true;
    }
    return ir::isComplex(element) ? readComplex(text, ir::partOf(element), place)
           : ir::isFloat(element) ? readFloat(text, element, place)
                                  : readInteger(text, element, place);
}

/// Takes one item off the front of the text, adds its elements, and gives its shape.
Shape takeItem(StringRef& text, std::vector<StringRef>& elements, int depth) {
    text = text.ltrim();
    if (!text.consume_front("[")) {
        elements.push_back(text.take_front(text.find_first_of(",]")).rtrim());
        text = text.drop_front(elements.back().size()).ltrim();
        return {};
    }
    if (depth == ir::maximumRank) {
        throw Failure{fmt::format("it has more than {} axes", ir::maximumRank)};
    }
    Shape inner;
    int64_t count = 0;
    for (bool mayGoOn = true; !(text = text.ltrim()).consume_front("]"); mayGoOn = text.consume_front(",")) {
        if (!mayGoOn) {
            throw Failure{"a ',' or a ']' is missing in it"};
        }
        const Shape shape = takeItem(text, elements, depth + 1);
        if (count++ > 0 && shape != inner) {
            throw Failure{"its rows differ in length"};
        }
        inner = shape;
    }
    text = text.ltrim();
    inner.insert(inner.begin(), count);
    return inner;
}

} // namespace

bool isLiteral(std::string_view text) {
    const llvm::Regex start(R"(^ *(\[|\(?[-+]?(\.?[0-9]|(inf|nan)j?$)|(true|false)$))", llvm::Regex::IgnoreCase);
    return start.match(text) && !text.ends_with(".npy");
}

Array readLiteral(std::string_view text, Element element) {
    StringRef rest = text;
    std::vector<StringRef> elements;
    Array array(element, takeItem(rest, elements, 0));
    if (!rest.empty()) {
        throw Failure{fmt::format("'{}' is left over at its end", rest.str())};
    }
    for (size_t position = 0; position < elements.size(); ++position) {
        std::string digits = elements[position].str();
        std::erase(digits, '_');
        if (!readElement(digits, element, array.at(position))) {
            throw Failure{fmt::format("'{}' is not a value of type {}", elements[position].str(), ir::nameOf(element))};
        }
    }
    return array;
}

} // namespace arrayc::run
