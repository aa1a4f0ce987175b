#include "run/bench.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Process.h>

#include <chrono>

namespace arrayc::run {
namespace {

using Clock = std::chrono::steady_clock;

/// Fewer have no quartiles.
constexpr size_t fewestSamples = 5;
/// Short calls are timed in batches of this long, so that reading the clock does not count.
constexpr double shortestSample = 50e-6;
constexpr double progressPeriod = 0.2;
constexpr double bytesPerGigabyte = 1e9;

double secondsSince(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

class Stopwatch {
public:
    Stopwatch(const Library& library, const Call& call) : library(library), call(call), updated(call.updated()) {
        for (const std::span<char> memory : updated) {
            originals.emplace_back(memory.begin(), memory.end());
        }
    }

    Timing measure(int threads, double seconds) {
        library.setThreads(threads);
        show(threads, 0);
        // The first call also starts the threads and maps the pages.
        sample(1);
        int64_t batch = 1;
        while (updated.empty() && sample(batch) < shortestSample) {
            batch *= 2;
        }
        std::vector<double> times;
        for (const Clock::time_point start = Clock::now();
             times.size() < fewestSamples || secondsSince(start) < seconds;) {
            times.push_back(sample(batch) / static_cast<double>(batch));
            show(threads, std::min(secondsSince(start) / seconds, static_cast<double>(times.size()) / fewestSamples));
        }
        std::ranges::sort(times);
        const size_t last = times.size() - 1;
        return {threads, batch * std::ssize(times), times[last / 4], times[last / 2], times[last - last / 4]};
    }

    void clearProgress() const {
        if (isTerminal) {
            fmt::print(stderr, "\r\x1b[K");
        }
    }

private:
    /// Each starts from the same `inout` arrays.
    double sample(int64_t calls) {
        for (size_t position = 0; position < updated.size(); ++position) {
            std::ranges::copy(originals[position], updated[position].begin());
        }
        const Clock::time_point start = Clock::now();
        for (int64_t done = 0; done < calls; ++done) {
            library.invoke(call);
        }
        return secondsSince(start);
    }

    void show(int threads, double share) {
        if (isTerminal && (share == 0 || secondsSince(lastShown) > progressPeriod)) {
            clearProgress();
            fmt::print(stderr, "timing on {} thread{}: {:.0f}%", threads, threads == 1 ? "" : "s",
                       100 * std::min(share, 1.0));
            lastShown = Clock::now();
        }
    }

    const Library& library;
    const Call& call;
    std::vector<std::span<char>> updated;
    std::vector<std::string> originals;
    bool isTerminal = llvm::sys::Process::StandardErrIsDisplayed();
    Clock::time_point lastShown;
};

std::string durationText(double seconds) {
    for (const auto& [scale, unit] : {std::pair(1.0, "s"), {1e3, "ms"}, {1e6, "us"}}) {
        if (seconds * scale >= 1) {
            return fmt::format("{:.4g} {}", seconds * scale, unit);
        }
    }
    return fmt::format("{:.4g} ns", seconds * 1e9);
}

double rateOf(const Call& call, const Timing& timing) {
    return static_cast<double>(call.bytesMoved()) / bytesPerGigabyte / timing.median;
}

} // namespace

std::vector<Timing> measure(const Library& library, const Call& call, double seconds) {
    Stopwatch stopwatch(library, call);
    const auto clear = llvm::make_scope_exit([&] { stopwatch.clearProgress(); });
    const int all = library.getThreads();
    std::vector<Timing> timings;
    for (int threads = 1; timings.empty() || timings.back().threads < all; threads = std::min(2 * threads, all)) {
        timings.push_back(stopwatch.measure(threads, seconds));
    }
    return timings;
}

std::string asTable(const std::string& name, const Call& call, const std::vector<Timing>& timings) {
    std::string text = name;
    for (const auto& [size, value] : call.integers) {
        text += fmt::format(" {}={}", size, value);
    }
    constexpr std::string_view row = "{:>7}  {:>10}  {:>7}  {:>8}  {:>8}  {:>9}\n";
    text += fmt::format(", {} bytes read and written\n", call.bytesMoved());
    text += fmt::format(row, "threads", "median", "spread", "GB/s", "speed-up", "calls");
    for (const Timing& timing : timings) {
        text += fmt::format(row, timing.threads, durationText(timing.median),
                            fmt::format("{:.1f}%", 100 * (timing.upperQuartile - timing.lowerQuartile) / timing.median),
                            fmt::format("{:.2f}", rateOf(call, timing)),
                            fmt::format("{:.2f}x", timings.front().median / timing.median), timing.calls);
    }
    return text;
}

std::string asJson(const std::string& name, const Call& call, const std::vector<Timing>& timings) {
    llvm::json::Object sizes;
    for (const auto& [size, value] : call.integers) {
        sizes[size] = value;
    }
    llvm::json::Array rows;
    for (const Timing& timing : timings) {
        rows.push_back(llvm::json::Object{{"threads", timing.threads},
                                          {"calls", timing.calls},
                                          {"median_seconds", timing.median},
                                          {"lower_quartile_seconds", timing.lowerQuartile},
                                          {"upper_quartile_seconds", timing.upperQuartile},
                                          {"gigabytes_per_second", rateOf(call, timing)},
                                          {"speedup", timings.front().median / timing.median}});
    }
    const llvm::json::Value whole = llvm::json::Object{
        {"export", name}, {"sizes", std::move(sizes)}, {"bytes", call.bytesMoved()}, {"timings", std::move(rows)}};
    return llvm::formatv("{0:2}\n", whole);
}

} // namespace arrayc::run
