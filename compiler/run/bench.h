#pragma once

#include "run/library.h"

namespace arrayc::run {

/// The times of one call on some threads, in seconds.
struct Timing {
    int threads = 1;
    int64_t calls = 0;
    double lowerQuartile = 0;
    double median = 0;
    double upperQuartile = 0;
};

/// On 1, 2, 4, ... and all threads, each for about `seconds`. Shows its progress if standard error is a terminal.
std::vector<Timing> measure(const Library& library, const Call& call, double seconds);

std::string asTable(const std::string& name, const Call& call, const std::vector<Timing>& timings);
std::string asJson(const std::string& name, const Call& call, const std::vector<Timing>& timings);

} // namespace arrayc::run
