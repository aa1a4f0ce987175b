#include "bindings/python.h"
#include "bindings/python_names.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <set>

namespace arrayc::bindings {
namespace {

using Role = ir::Slot::Role;

constexpr std::string_view firstLine = "# Written by arrayc. The next compilation replaces this file.";

/// An export may have any other name.
constexpr std::string_view imports = R"(
import builtins as _builtins
import typing as _typing

import numpy as _numpy
from numpy.typing import ArrayLike as _ArrayLike
from numpy.typing import NDArray as _NDArray
)";

std::string scalarTypeOf(ir::Element element) {
    if (element == ir::Element::Bool) {
        return "_numpy.bool_";
    }
    const std::string_view kind = ir::isComplex(element)  ? "complex"
                                  : ir::isFloat(element)  ? "float"
                                  : ir::isSigned(element) ? "int"
                                                          : "uint";
    return fmt::format("_numpy.{}{}", kind, 8 * ir::bytesOf(element));
}

/// Of an argument that must have its own dtype, or of a result.
std::string exactTypeOf(Instances instances, size_t slot) {
    std::set<std::string> types;
    for (const ir::Signature& instance : instances) {
        const std::string scalar = scalarTypeOf(instance.slots[slot].element);
        types.insert(instance.slots[slot].dimensions.empty() ? scalar : fmt::format("_NDArray[{}]", scalar));
    }
    return fmt::to_string(fmt::join(types, " | "));
}

std::string quoted(std::string_view text, std::string_view indent) {
    std::string inside;
    for (const char next : text) {
        if (next == '\n') {
            inside += fmt::format("\n{}", indent);
        } else if (next == '\\' || next == '"' || static_cast<unsigned char>(next) < ' ') {
            inside += fmt::format("\\x{:02x}", next);
        } else {
            inside += next;
        }
    }
    return fmt::format("{0}\"\"\"{1}\n{0}\"\"\"\n", indent, inside);
}

std::string stubOf(Instances instances) {
    const ir::Signature& first = instances[0];
    if (first.ufunc) {
        return fmt::format("{}: _numpy.ufunc\n{}", pythonNameOf(first), quoted(docstringOf(instances), ""));
    }
    const std::vector<std::string> names = pythonParametersOf(first);
    std::vector<std::string> parameters;
    std::vector<std::string> results;
    for (size_t slot = 0; slot < first.slots.size(); ++slot) {
        if (first.slots[slot].isParameter()) {
            const bool isUpdated = first.slots[slot].role == Role::Inout;
            parameters.push_back(names[parameters.size()] + ": " +
                                 (isUpdated ? exactTypeOf(instances, slot) : "_ArrayLike"));
        } else if (first.slots[slot].role == Role::Output) {
            results.push_back(exactTypeOf(instances, slot));
        }
    }
    if (takesOut(first)) {
        parameters.emplace_back("*");
        parameters.emplace_back(
            "out: _NDArray[_typing.Any] | _builtins.tuple[_NDArray[_typing.Any] | None, ...] | None = None");
    }
    const std::string returned = results.empty()       ? "None"
                                 : results.size() == 1 ? results[0]
                                                       : fmt::format("_builtins.tuple[{}]", fmt::join(results, ", "));
    return fmt::format("def {}({}) -> {}:\n{}", pythonNameOf(first), fmt::join(parameters, ", "), returned,
                       quoted(docstringOf(instances), "    "));
}

} // namespace

std::string pythonStub(std::span<const ir::Signature> exports) {
    std::map<std::string, std::string> stubs = {
        {"get_threads", "def get_threads() -> _builtins.int: ...\n"},
        {"set_threads", "def set_threads(count: _builtins.int, /) -> None: ...\n"}};
    for (const Instances instances : functionsAmong(exports)) {
        stubs[pythonNameOf(instances[0])] = stubOf(instances);
    }
    std::string text = fmt::format("{}\n{}", firstLine, imports);
    for (const auto& [name, stub] : stubs) {
        text += "\n" + stub;
    }
    return text;
}

bool isGeneratedStub(std::string_view text) {
    return text.starts_with(firstLine);
}

} // namespace arrayc::bindings
