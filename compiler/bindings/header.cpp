#include "bindings/header.h"

#include "bindings/overloads.h"
#include "bindings/parameters.h"
#include "bindings/runtime_header.h"
#include "support/names.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <functional>

namespace arrayc::bindings {
namespace {

using Role = ir::Slot::Role;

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
        const std::string remark = slot.role == Role::Strides ? "in elements"
                                   : slot.role == Role::Length
                                       ? "how many rows were written"
                                       : fmt::format("{}", fmt::join(slot.attributeTexts(), " "));
        rows.push_back(fmt::format("  {:{}}  {:5}  {}  {}", names[index], width, direction, slot.typeText(), remark));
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

std::string prototypes(const ir::Signature& signature, std::span<const std::string> names) {
    std::vector<std::string> parameters(names.size());
    std::ranges::transform(signature.slots, names, parameters.begin(), cParameter);
    const std::string plain = declarator("int " + signature.name, parameters);
    parameters.insert(parameters.begin(), "arrayc_context *");
    return fmt::format("{};\n{};\nconst arrayc_signature *{}(void);\n", plain,
                       declarator("int " + signature.queuedName(), parameters), signature.describingName());
}

/// Whether the shapes depend on the argument: it is a size, or a scalar that a dimension names.
bool decidesShapes(const ir::Signature& signature, const ir::Slot& slot) {
    const auto namesIt = [&](std::string dimension) {
        std::ranges::replace_if(dimension, std::not_fn(isNameCharacter), ' ');
        return llvm::is_contained(llvm::split(dimension, ' '), slot.name);
    };
    const auto dependsOnIt = [&](const ir::Slot& array) { return std::ranges::any_of(array.dimensions, namesIt); };
    return slot.role == Role::Size ||
           (slot.isParameter() && slot.dimensions.empty() && std::ranges::any_of(signature.slots, dependsOnIt));
}

/// They call the library, so that they cannot disagree with it.
std::string shapeFunctions(const ir::Signature& signature, std::span<const std::string> names) {
    std::vector<std::string> parameters;
    std::string assignments;
    for (size_t slot = 0; slot < names.size(); ++slot) {
        if (decidesShapes(signature, signature.slots[slot])) {
            parameters.push_back(cParameter(signature.slots[slot], names[slot]));
            assignments += assignment(fmt::format("arrayc_values[{}]", slot), signature.slots[slot], names[slot]);
        }
    }
    parameters.emplace_back("int64_t *arrayc_shape");
    std::string text;
    for (size_t slot = 0; slot < names.size(); ++slot) {
        if (const std::string name = shapeFunctionName(signature, slot); !name.empty()) {
            text += fmt::format("{} {{\n"
                                "    arrayc_value arrayc_values[{}] = {{{{0}}}};\n{}"
                                "    return arrayc_find_shape({}(), arrayc_values, {}, arrayc_shape);\n}}\n",
                                declarator("ARRAYC_INLINE int64_t " + name, parameters), names.size(), assignments,
                                signature.describingName(), slot);
        }
    }
    return text;
}

} // namespace

std::string cHeader(std::span<const ir::Signature> exports) {
    const bool hasComplex = std::ranges::any_of(exports, [](const ir::Signature& signature) {
        return std::ranges::any_of(signature.slots, ir::isComplex, &ir::Slot::element);
    });
    std::string declarations(hasComplex ? complexDeclarations : "");
    std::string overloads;
    for (const ir::Signature& signature : exports) {
        const std::vector<std::string> names = parameterNames(signature.slots);
        declarations +=
            "\n" + documentation(signature, names) + prototypes(signature, names) + shapeFunctions(signature, names);
        overloads += overloadsOf(signature, names);
    }
    // No two libraries of one program have an export in common, so the first one names the header.
    const std::string guard = exports.empty() ? "ARRAYC_EMPTY_HEADER" : "ARRAYC_HEADER_OF_" + exports.front().name;
    return fmt::format(R"({0}
#ifndef {1}
#define {1}

#ifdef __cplusplus
extern "C" {{
#endif

{2}
/* Arrays are dense and row-major unless marked, and results go to memory that the caller owns.
   NAME takes memory of the host, and returns when it is done. NAME_on takes memory of a context, and
   returns once the work is queued there. NAME_RESULT_shape gives the number of elements of a result,
   or a negated status, and writes its extents unless the last argument is null. */
{3}
#ifdef __cplusplus
}}
#endif

{4}
#ifdef ARRAYC_HAS_OVERLOADS
extern "C++" {{

/* These work out the sizes, check the shapes, and throw arrayc::error. */
{5}
}}
#endif

#endif
)",
                       firstLine, guard, runtimeHeader(), declarations, viewsHeader(), overloads);
}

bool isGeneratedHeader(std::string_view text) {
    return text.starts_with(firstLine);
}

} // namespace arrayc::bindings
