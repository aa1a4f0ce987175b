#include "bindings/header.h"

#include "bindings/reserved_names.h"
#include "bindings/runtime_header.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <set>

namespace arrayc::bindings {
namespace {

using Role = ir::Slot::Role;

constexpr size_t lineWidth = 100;

constexpr std::string_view firstLine = "/* Written by arrayc. The next compilation replaces this file. */";

/// The two languages lay these out alike.
constexpr std::string_view complexDeclarations = R"(
#ifndef ARRAYC_COMPLEX_DECLARED
#define ARRAYC_COMPLEX_DECLARED
#ifdef __cplusplus
extern "C++" {
#include <complex>
}
typedef std::complex<float> arrayc_c64;
typedef std::complex<double> arrayc_c128;
#else
typedef float _Complex arrayc_c64;
typedef double _Complex arrayc_c128;
#endif
#endif
)";

bool isReadOnly(const ir::Slot& slot) {
    return slot.role == Role::Input || slot.role == Role::Strides;
}

std::string cTypeOf(ir::Element element) {
    if (ir::isInteger(element)) {
        return fmt::format("{}int{}_t", ir::isSigned(element) ? "" : "u", 8 * ir::bytesOf(element));
    }
    if (ir::isComplex(element)) {
        return fmt::format("arrayc_{}", ir::nameOf(element));
    }
    if (ir::isFloat(element)) {
        return element == ir::Element::F32 ? "float" : "double";
    }
    return "bool";
}

/// What a slot that cannot have its own name is called, before it is made unique.
std::string fallbackName(const ir::Slot& slot) {
    if (slot.name.empty()) {
        return "result";
    }
    // A suffix does not help a name that is taken because of how it starts.
    return isTaken(slot.name + "_") ? "arg" + slot.name : slot.name;
}

/// The C name of each slot: its own wherever that is possible.
std::vector<std::string> parameterNames(std::span<const ir::Slot> slots) {
    std::vector<std::string> names(slots.size());
    std::set<std::string> used;
    const auto claim = [&](const std::string& name) {
        return !name.empty() && !isTaken(name) && used.insert(name).second;
    };
    for (size_t index = 0; index < slots.size(); ++index) {
        if (claim(slots[index].name)) {
            names[index] = slots[index].name;
        }
    }
    for (size_t index = 0; index < slots.size(); ++index) {
        const std::string base = fallbackName(slots[index]);
        for (int attempt = 1; names[index].empty(); ++attempt) {
            const std::string name = attempt > 1     ? fmt::format("{}_{}", base, attempt)
                                     : isTaken(base) ? base + "_"
                                                     : base;
            if (claim(name)) {
                names[index] = name;
            }
        }
    }
    return names;
}

/// Whether `text` starts with a character that changes the direction of writing. C compilers warn about those.
bool startsWithDirectionMark(std::string_view text) {
    const std::string_view character = text.substr(0, 3);
    return (character >= "\u202A" && character <= "\u202E") || (character >= "\u2066" && character <= "\u2069");
}

/// `text` as one line that cannot end a C comment, start one, or hold a trigraph.
std::string commentSafe(std::string_view text) {
    std::string safe;
    while (!text.empty()) {
        if (startsWithDirectionMark(text)) {
            text.remove_prefix(3);
            continue;
        }
        const char next = static_cast<unsigned char>(text.front()) < ' ' ? ' ' : text.front();
        const bool endsTrigraph = safe.ends_with("??") && std::string_view("=/'()!<>-").find(next) != std::string::npos;
        if (endsTrigraph || (safe.ends_with('*') && next == '/') || (safe.ends_with('/') && next == '*')) {
            safe += ' ';
        }
        safe += next;
        text.remove_prefix(1);
    }
    return llvm::StringRef(safe).rtrim().str();
}

/// A row for each argument that goes by pointer: its name, its direction and its shape.
std::vector<std::string> shapeTable(std::span<const ir::Slot> slots, std::span<const std::string> names) {
    size_t width = 0;
    for (const std::string& name : names) {
        width = std::max(width, name.size());
    }
    std::vector<std::string> rows;
    for (size_t index = 0; index < slots.size(); ++index) {
        const ir::Slot& slot = slots[index];
        if (slot.isByValue()) {
            continue;
        }
        const std::string_view direction = isReadOnly(slot) ? "in" : slot.role == Role::Inout ? "inout" : "out";
        const std::string shape = slot.dimensions.empty() ? "" : fmt::format("[{}]", fmt::join(slot.dimensions, ", "));
        const std::string remark = slot.role == Role::Strides  ? "in elements"
                                   : slot.role == Role::Length ? "how many rows were written"
                                                               : fmt::format("{}", fmt::join(slot.attributes, " "));
        rows.push_back(fmt::format("  {:{}}  {:5}  {}{}  {}", names[index], width, direction, nameOf(slot.element),
                                   shape, remark));
    }
    return rows;
}

std::string documentation(const ir::Signature& signature, std::span<const std::string> names) {
    std::vector<std::string> lines;
    if (!signature.comment.empty()) {
        for (const llvm::StringRef line : llvm::split(signature.comment, '\n')) {
            lines.push_back(line.str());
        }
    }
    const std::vector<std::string> table = shapeTable(signature.slots, names);
    if (!lines.empty() && !table.empty()) {
        lines.emplace_back();
    }
    lines.insert(lines.end(), table.begin(), table.end());

    std::string text;
    for (const std::string& line : lines) {
        text += commentSafe(" * " + line) + "\n";
    }
    return text.empty() ? "" : "/*\n" + text + " */\n";
}

std::string parameter(const ir::Slot& slot, std::string_view name) {

    return fmt::format("{}{} {}{}", isReadOnly(slot) ? "const " : "", cTypeOf(slot.element),
                       slot.isByValue() ? "" : "*", name);
}

std::string prototype(const std::string& name, std::vector<std::string> parameters) {
    if (parameters.empty()) {
        parameters.emplace_back("void");
    }
    const std::string line = fmt::format("int {}({});\n", name, fmt::join(parameters, ", "));
    return line.size() <= lineWidth ? line : fmt::format("int {}(\n    {});\n", name, fmt::join(parameters, ",\n    "));
}

std::string prototypes(const ir::Signature& signature, std::span<const std::string> names) {
    std::vector<std::string> parameters(names.size());
    std::ranges::transform(signature.slots, names, parameters.begin(), parameter);
    const std::string plain = prototype(signature.name, parameters);
    parameters.insert(parameters.begin(), "arrayc_context *");
    return plain + prototype(signature.queuedName(), parameters);
}

} // namespace

std::string cHeader(std::span<const ir::Signature> exports) {
    const bool hasComplex = std::ranges::any_of(exports, [](const ir::Signature& signature) {
        return std::ranges::any_of(signature.slots, ir::isComplex, &ir::Slot::element);
    });
    std::string declarations(hasComplex ? complexDeclarations : "");
    for (const ir::Signature& signature : exports) {
        const std::vector<std::string> names = parameterNames(signature.slots);
        declarations += "\n" + documentation(signature, names) + prototypes(signature, names);
    }
    // No two libraries of one program have an export in common, so the first one names the header.
    const std::string guard = exports.empty() ? "ARRAYC_EMPTY_HEADER" : "ARRAYC_HEADER_OF_" + exports.front().name;
    return fmt::format(R"({0}
#ifndef {1}
#define {1}

#include <stdint.h>

#ifdef __cplusplus
extern "C" {{
#else
#include <stdbool.h>
#endif

{2}
/* Arrays are dense and row-major unless marked, and results go to memory that the caller owns.
   NAME takes memory of the host, and returns when it is done. NAME_on takes memory of a context, and
   returns once the work is queued there. */
{3}
#ifdef __cplusplus
}}
#endif

#endif
)",
                       firstLine, guard, runtimeHeader(), declarations);
}

bool isGeneratedHeader(std::string_view text) {
    return text.starts_with(firstLine);
}

} // namespace arrayc::bindings
