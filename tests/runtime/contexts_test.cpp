// Contexts on the CPU, where ThreadSanitizer can watch them. `tests/devices` has the checks for every back end.

#include "catch.h"
#include "runtime/abi.h"

#include <algorithm>
#include <array>
#include <mutex>
#include <set>
#include <thread>
#include <vector>

namespace {

/// Calls an export that takes one word. Its description must outlive the call.
int queue(arrayc_context* context, int (*call)(const uint64_t*), void* argument, arrayc_rt_export& described) {
    static constexpr uint8_t hostBytes = 0;
    described = {"test", call, nullptr, 1, &hostBytes};
    const auto word = reinterpret_cast<uint64_t>(argument);
    return arrayc_rt_queue(context, &described, &word);
}

struct Seen {
    std::mutex mutex;
    std::set<std::thread::id> threads;
};

int noteThread(void* argument, int64_t /*begin*/, int64_t /*end*/) {
    auto& seen = *static_cast<Seen*>(argument);
    std::this_thread::sleep_for(std::chrono::microseconds(100));
    const std::lock_guard lock(seen.mutex);
    seen.threads.insert(std::this_thread::get_id());
    return 0;
}

} // namespace

TEST_CASE("groups of threads keep apart") {
    const auto call = [](const uint64_t* words) {
        return arrayc_rt_parallel_for(noteThread, reinterpret_cast<void*>(words[0]), 500);
    };
    std::array<Seen, 2> seen;
    std::array<arrayc_rt_export, 2> described{};
    for (size_t number = 0; number < seen.size(); ++number) {
        arrayc_context* context = nullptr;
        REQUIRE(arrayc_context_create_cpu(3, &context) == ARRAYC_OK);
        REQUIRE(queue(context, call, &seen[number], described[number]) == ARRAYC_OK);
    }
    REQUIRE(arrayc_shutdown() == ARRAYC_OK);
    CHECK(std::max(seen[0].threads.size(), seen[1].threads.size()) <= 3);
    CHECK(std::ranges::none_of(seen[0].threads, [&](std::thread::id id) { return seen[1].threads.contains(id); }));
}

TEST_CASE("contexts that merge from each other never wait in a circle") {
    constexpr int count = 4;
    std::array<arrayc_context*, count> contexts{};
    std::array<int64_t, count> values = {3, 9, 1, 4};
    for (arrayc_context*& context : contexts) {
        REQUIRE(arrayc_context_create(ARRAYC_DEVICE_CPU, 0, &context) == ARRAYC_OK);
    }
    std::array<int, count> failures{};
    std::vector<std::jthread> callers;
    callers.reserve(count);
    for (int own = 0; own < count; ++own) {
        callers.emplace_back([&, own] {
            for (int other = 0; other < 50 * count; ++other) {
                const arrayc_merging merging = {&values[own],           ARRAYC_MAX, contexts[other % count],
                                                &values[other % count], ARRAYC_I64, 1};
                failures[own] += arrayc_merge(contexts[own], &merging, 1);
            }
        });
    }
    callers.clear();
    REQUIRE(arrayc_shutdown() == ARRAYC_OK);
    CHECK(failures == std::array<int, count>{});
    CHECK(values == std::array<int64_t, count>{9, 9, 9, 9});
}
