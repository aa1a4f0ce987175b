#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>

namespace arrayc {

/// A position in one kind of table. `Tag` keeps the ids of different tables apart. The default id names nothing.
template <typename Tag>
struct Id {
    static constexpr uint32_t none = UINT32_MAX;
    uint32_t index = none;

    explicit operator bool() const { return index != none; }
    auto operator<=>(const Id&) const = default;
};

} // namespace arrayc

template <typename Tag>
struct std::hash<arrayc::Id<Tag>> {
    size_t operator()(arrayc::Id<Tag> id) const noexcept { return id.index; }
};
