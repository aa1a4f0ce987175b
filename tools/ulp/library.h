#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace ulp {

/// A symbol of a shared library, which stays loaded. Throws if either is missing.
void* symbolOf(const std::string& library, const std::string& name);

/// One export of the library that `functions.arr` was compiled to.
template <typename Float>
class Export {
public:
    Export(const std::string& library, std::string_view function);

    /// Throws if the call fails.
    void operator()(std::span<const Float> x, std::span<const Float> y, std::span<Float> results) const;

    /// The results with `ARRAYC_CPU` set to `level`. The runtime reads that once, so this makes the call in a child
    /// process, and needs a parent that has made none.
    [[nodiscard]] std::vector<Float> atLevel(const char* level, std::span<const Float> x,
                                             std::span<const Float> y) const;

private:
    using Entry = int (*)(int64_t, const Float*, const Float*, Float*);

    std::string name;
    Entry entry;
};

} // namespace ulp
