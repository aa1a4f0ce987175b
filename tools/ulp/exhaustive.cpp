#include "exhaustive.h"

#include "library.h"

#include <array>
#include <immintrin.h>
#include <stdexcept>

namespace ulp {
namespace {

/// A block is consecutive inputs of one sign and exponent. All its arrays fit in the first-level cache.
constexpr uint32_t blockSize = 1024;

template <typename Number>
using Block = std::array<Number, blockSize>;

/// Four `f64` at a time. glibc keeps these within 4 ULP, which is 2^-27 of an `f32`'s.
using Reference = __m256d (*)(__m256d);

[[gnu::target("avx2")]] __m256d squareRoot(__m256d x) {
    return _mm256_sqrt_pd(x);
}

[[gnu::target("avx2")]] __m256d reciprocalRoot(__m256d x) {
    return 1 / _mm256_sqrt_pd(x);
}

Reference referenceFor(const Function& function) {
    if (function.name == "sqrt") {
        return squareRoot;
    }
    if (function.name == "rsqrt") {
        return reciprocalRoot;
    }
    return reinterpret_cast<Reference>(symbolOf("libmvec.so.1", "_ZGVdN4v_" + std::string(function.name)));
}

/// A function that is monotonic in a block and the same at both ends is constant there, and no domain begins and ends
/// within one block. That spares the C library's slow paths for overflow and NaN, where most inputs lie.
[[gnu::target("avx2")]] void fillExact(Reference reference, bool isMonotonic, const Block<float>& x,
                                       Block<double>& exact) {
    const __m256d ends = reference(__m256d{x.front(), x.back(), 1, 1});
    if ((isMonotonic && ends[0] == ends[1]) || (std::isnan(ends[0]) && std::isnan(ends[1]))) {
        exact.fill(ends[0]);
        return;
    }
    for (size_t position = 0; position < blockSize; position += 4) {
        _mm256_storeu_pd(&exact[position], reference(_mm256_cvtps_pd(_mm_loadu_ps(&x[position]))));
    }
}

[[gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")]] bool
anyErrorAbove(double limit, const Block<float>& results, const Block<double>& exact) {
    int64_t count = 0;
    for (size_t position = 0; position < blockSize; ++position) {
        count += errorOf(results[position], exact[position]) > limit ? 1 : 0;
    }
    return count > 0;
}

} // namespace

Worst measureEveryInput(const std::string& library, const Function& function) {
    if (!__builtin_cpu_supports("avx2")) {
        throw std::runtime_error("measuring every input takes a CPU with AVX2");
    }
    const Export<float> compiled(library, function.name);
    const Reference reference = referenceFor(function);
    alignas(64) Block<float> x{};
    alignas(64) Block<float> results{};
    alignas(64) Block<double> exact{};
    Worst worst;
    for (uint64_t first = 0; first <= UINT32_MAX; first += blockSize) {
        for (uint32_t position = 0; position < blockSize; ++position) {
            x[position] = std::bit_cast<float>(static_cast<uint32_t>(first) + position);
        }
        compiled(x, x, results);
        fillExact(reference, function.family != Family::Periodic, x, exact);
        if (!anyErrorAbove(worst.error, results, exact)) {
            continue;
        }
        for (size_t position = 0; position < blockSize; ++position) {
            if (const double error = errorOf(results[position], exact[position]); error > worst.error) {
                worst = {.error = error, .x = x[position]};
            }
        }
    }
    return worst;
}

} // namespace ulp
