#pragma once

#include <cstdint>
#include <cstdlib>
#include <initializer_list>
#include <random>
#include <vector>

namespace arrayc::testing {

/// Random choices that depend on the seed alone, whatever the C++ library.
class Dice {
public:
    explicit Dice(int seed) : engine(seed) {}

    /// Both ends can come up.
    int between(int low, int high) { return low + static_cast<int>(engine() % (high - low + 1)); }
    bool oneIn(int count) { return between(1, count) == 1; }

    template <typename Choice>
    Choice pick(const std::vector<Choice>& choices) {
        return choices[engine() % choices.size()];
    }
    template <typename Choice>
    Choice pick(std::initializer_list<Choice> choices) {
        return choices.begin()[engine() % choices.size()];
    }

private:
    std::mt19937 engine;
};

/// `usual`, times `ARRAYC_TRIALS` for a longer search.
inline int trialCount(int usual) {
    const char* factor = std::getenv("ARRAYC_TRIALS");
    return factor != nullptr ? usual * std::atoi(factor) : usual;
}

} // namespace arrayc::testing
