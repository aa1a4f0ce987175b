#pragma once

// The words of IR text, which the printer and the reader share. Each list is in the order of its enumeration.

#include "ir/function.h"

#include <array>

namespace arrayc::ir::spelling {

template <typename... Words>
constexpr auto words(Words... all) {
    return std::array{std::string_view(all)...};
}

constexpr auto orders = words("sequential", "independent", "claimed");
constexpr auto roles = words("input", "inout", "output", "adopted");
constexpr auto statuses = words("ok", "argument", "shape", "index", "arithmetic", "assert", "memory", "device");
constexpr auto streamings = words("cached", "stream_if_large", "stream");
constexpr auto floatModes = words("strict", "default", "fast");
constexpr auto slotRoles = words("size", "scalar", "input", "inout", "output", "strides", "length");
constexpr auto reducers =
    words("carried", "add", "multiply", "min", "max", "and", "or", "xor", "argmin", "argmax", "position");

template <size_t Count, typename Enumeration>
constexpr std::string_view wordFor(const std::array<std::string_view, Count>& all, Enumeration value) {
    return all.at(static_cast<size_t>(value));
}

} // namespace arrayc::ir::spelling
