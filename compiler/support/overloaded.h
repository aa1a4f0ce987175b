#pragma once

namespace arrayc {

/// Several lambdas as one visitor of a variant.
template <typename... Cases>
struct Overloaded : Cases... {
    using Cases::operator()...;
};

} // namespace arrayc
