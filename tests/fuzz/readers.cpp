// The fuzzer of the readers of IR text, `.npy` files and literals. docs/fuzzing.md says how to run it.

#include "front_end.h"
#include "run/display.h"
#include "run/literal.h"
#include "run/npy.h"

#include <llvm/ADT/StringExtras.h>

#include <random>

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t capacity);

namespace {

using namespace arrayc;

std::string_view textOf(const uint8_t* data, size_t size) {
    return {reinterpret_cast<const char*>(data), size};
}

/// What was read prints, and survives being written and read again.
void checkArray(const run::Array& array) {
    const run::Array again = run::readNpy(run::writeNpy(array));
    if (again.shape != array.shape || !std::ranges::equal(again.bytes(), array.bytes()) ||
        run::display(again) != run::display(array)) {
        std::abort();
    }
}

/// Puts one word or line of the text in the place of another, or drops a line. Most results get past the syntax.
std::string exchange(std::string_view text, std::minstd_rand& random) {
    llvm::SmallVector<llvm::StringRef> parts;
    llvm::SplitString(text, parts, random() % 3 == 0 ? "\n" : " \n,.:()");
    if (parts.empty()) {
        return std::string(text);
    }
    const llvm::StringRef old = parts[random() % parts.size()];
    llvm::StringRef fresh = parts[random() % parts.size()];
    for (size_t tries = 0; tries < parts.size() && (fresh.front() == '%') != (old.front() == '%'); ++tries) {
        fresh = parts[random() % parts.size()];
    }
    return std::string(text).replace(old.data() - text.data(), old.size(),
                                     old.front() == ' ' && random() % 2 == 0 ? "" : fresh);
}

} // namespace

/// The first byte of a literal chooses its type.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    const std::string_view text = textOf(data, size);
    if (text.find("fn.") != std::string_view::npos) {
        fuzz::checkProgram(text);
        return 0;
    }
    std::optional<run::Array> array;
    try {
        const bool isLiteral = size > 0 && data[0] < static_cast<uint8_t>(ir::Element::Pointer);
        array = isLiteral ? run::readLiteral(text.substr(1), static_cast<ir::Element>(data[0])) : run::readNpy(text);
    } catch (const run::Failure&) {
        return 0;
    }
    checkArray(*array);
    return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity, unsigned seed) {
    std::minstd_rand random(seed);
    if (random() % 3 == 0 || textOf(data, size).find("fn.") == std::string_view::npos) {
        return LLVMFuzzerMutate(data, size, capacity);
    }
    return exchange(textOf(data, size), random).copy(reinterpret_cast<char*>(data), capacity);
}
