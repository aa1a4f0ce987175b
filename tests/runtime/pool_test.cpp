#include "catch.h"
#include "child_process.h"
#include "runtime/abi.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <mutex>
#include <pthread.h>
#include <string>
#include <thread>
#include <vector>
#include <xmmintrin.h>

namespace {

template <typename Body>
int parallelFor(int64_t count, Body body) {
    const auto task = [](void* context, int64_t begin, int64_t end) {
        return (*static_cast<Body*>(context))(begin, end);
    };
    return arrayc_rt_parallel_for(task, &body, count);
}

/// Gives false if `condition` stays false for so long that it never will be true.
template <typename Condition>
bool eventually(Condition condition) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
    while (!condition()) {
        if (std::chrono::steady_clock::now() > deadline) {
            return false;
        }
        std::this_thread::yield();
    }
    return true;
}

/// Runs `body(seat)` on `threads` threads at once. Gives its status, or -1 if the threads did not all come.
template <typename Body>
int onEachThread(int threads, Body body) {
    arrayc_set_threads(threads);
    std::atomic<int> arrived = 0;
    return parallelFor(threads, [&](int64_t seat, int64_t) {
        ++arrived;
        return eventually([&] { return arrived == threads; }) ? body(seat) : -1;
    });
}

/// The counters are not atomic, so ThreadSanitizer also checks that the caller may read what workers wrote.
bool coversEachUnitOnce(int64_t count) {
    std::vector<int> visits(count);
    const int status = parallelFor(count, [&](int64_t begin, int64_t end) {
        std::for_each(visits.begin() + begin, visits.begin() + end, [](int& visit) { ++visit; });
        return begin < end ? 0 : 1;
    });
    return status == 0 && std::count(visits.begin(), visits.end(), 1) == count;
}

bool allWorkersSleep() {
    return std::ranges::none_of(std::filesystem::directory_iterator("/proc/self/task"), [](const auto& task) {
        std::string status;
        std::getline(std::ifstream(task.path() / "stat"), status);
        return status.find("(arrayc-worker) R") != std::string::npos;
    });
}

} // namespace

TEST_CASE("every unit is done exactly once") {
    arrayc_set_threads(GENERATE(1, 2, 3, 8));
    CHECK(coversEachUnitOnce(GENERATE(0, 1, 2, 3, 7, 64, 1000, 100'003)));
}

TEST_CASE("a job may have more units than 32 bits can count") {
    arrayc_set_threads(3);
    const int64_t count = GENERATE(int64_t{UINT32_MAX}, int64_t{UINT32_MAX} + 1, (int64_t{1} << 48) + 5, INT64_MAX);
    std::mutex mutex;
    std::vector<std::pair<int64_t, int64_t>> ranges;
    parallelFor(count, [&](int64_t begin, int64_t end) {
        const std::scoped_lock lock(mutex);
        ranges.emplace_back(begin, end);
        return 0;
    });
    std::sort(ranges.begin(), ranges.end());
    CHECK(ranges.front().first == 0);
    CHECK(ranges.back().second == count);
    const auto leavesGap = [](const auto& range, const auto& next) { return range.second != next.first; };
    CHECK(std::adjacent_find(ranges.begin(), ranges.end(), leavesGap) == ranges.end());
}

TEST_CASE("back-to-back jobs lose no unit") {
    arrayc_set_threads(GENERATE(2, 5));
    int complete = 0;
    for (int job = 0; job < 20'000; ++job) {
        complete += coversEachUnitOnce(2 + job % 9) ? 1 : 0;
    }
    CHECK(complete == 20'000);
}

TEST_CASE("each job starts from the same split, with the caller first") {
    const auto threadOfEachSeat = [] {
        std::vector<std::thread::id> threads(4);
        REQUIRE(onEachThread(4, [&](int64_t seat) {
                    threads[seat] = std::this_thread::get_id();
                    return 0;
                }) == 0);
        return threads;
    };
    const auto first = threadOfEachSeat();
    CHECK(first[0] == std::this_thread::get_id());
    for (int job = 0; job < 10; ++job) {
        CHECK(threadOfEachSeat() == first);
    }
}

TEST_CASE("the share of a slow thread is stolen") {
    arrayc_set_threads(2);
    constexpr int64_t count = 1000;
    const int64_t slowUnit = GENERATE(0, 500);
    std::atomic<int64_t> done = 0;
    CHECK(parallelFor(count, [&](int64_t begin, int64_t end) {
              done += end - begin;
              const bool isSmallTake = end - begin < count / 4;
              return isSmallTake && (begin != slowUnit || eventually([&] { return done == count; })) ? 0 : 1;
          }) == 0);
}

TEST_CASE("idle workers sleep, and the next job wakes them") {
    for (int round = 0; round < 3; ++round) {
        CHECK(onEachThread(3, [](int64_t) { return 0; }) == 0);
        CHECK(eventually(allWorkersSleep));
    }
}

TEST_CASE("a caller that sleeps is woken by its last helper") {
    std::vector<int> finished(3);
    CHECK(onEachThread(3, [&](int64_t seat) {
              std::this_thread::sleep_for(std::chrono::milliseconds(10 * seat));
              finished[seat] = 1;
              return 0;
          }) == 0);
    CHECK(finished == std::vector{1, 1, 1});
}

TEST_CASE("a nested job runs inline") {
    CHECK(onEachThread(3, [](int64_t) {
              const auto outer = std::this_thread::get_id();
              return parallelFor(100, [&](int64_t begin, int64_t end) {
                  return begin == 0 && end == 100 && std::this_thread::get_id() == outer ? 0 : 1;
              });
          }) == 0);
}

TEST_CASE("many callers share the pool while its size changes") {
    std::atomic<int> complete = 0;
    {
        std::vector<std::jthread> callers(6);
        std::generate(callers.begin(), callers.end(), [&] {
            return std::jthread([&] {
                for (int job = 0; job < 500; ++job) {
                    arrayc_set_threads(1 + job % 12);
                    complete += coversEachUnitOnce(job) ? 1 : 0;
                }
            });
        });
    }
    CHECK(complete == 6 * 500);
}

TEST_CASE("a caller does not wait for workers that are busy with another job") {
    CHECK(onEachThread(2, [](int64_t seat) {
              static std::atomic<bool> otherIsDone = false;
              if (seat == 0) {
                  std::thread([] { otherIsDone = coversEachUnitOnce(100); }).join();
              }
              return eventually([] { return otherIsDone.load(); }) ? 0 : 1;
          }) == 0);
}

TEST_CASE("a failure on any thread becomes the caller's") {
    const int64_t failing = GENERATE(0, 1, 2);
    CHECK(onEachThread(3, [&](int64_t seat) { return seat == failing ? arrayc_rt_fail(3, "at %d", seat, 0) : 0; }) ==
          3);
    CHECK(arrayc_last_error() == "at " + std::to_string(failing));
    CHECK(coversEachUnitOnce(100));
}

TEST_CASE("of several failures, the status and the message are the same one's") {
    for (int round = 0; round < 50; ++round) {
        const int status =
            onEachThread(4, [](int64_t seat) { return arrayc_rt_fail(static_cast<int>(seat + 1), "%d", seat + 1, 0); });
        CHECK(arrayc_last_error() == std::to_string(status));
    }
}

TEST_CASE("workers compute in the caller's floating-point mode") {
    constexpr unsigned flags = _MM_EXCEPT_MASK;
    const unsigned usual = _mm_getcsr();
    for (const unsigned mode : {usual | _MM_FLUSH_ZERO_ON | _MM_ROUND_UP, usual}) {
        _mm_setcsr(mode);
        const int status = onEachThread(3, [&](int64_t) { return (_mm_getcsr() | flags) == (mode | flags) ? 0 : 1; });
        _mm_setcsr(usual);
        CHECK(status == 0);
    }
}

TEST_CASE("workers have large stacks, and leave signals to the program") {
    size_t stackBytes = 0;
    sigset_t blocked{};
    REQUIRE(onEachThread(2, [&](int64_t seat) {
                if (seat == 1) {
                    pthread_attr_t attributes;
                    pthread_getattr_np(pthread_self(), &attributes);
                    pthread_attr_getstacksize(&attributes, &stackBytes);
                    pthread_attr_destroy(&attributes);
                    pthread_sigmask(SIG_SETMASK, nullptr, &blocked);
                }
                return 0;
            }) == 0);
    CHECK(stackBytes >= size_t{8} << 20);
    CHECK(sigismember(&blocked, SIGINT) == 1);
    CHECK(sigismember(&blocked, SIGSEGV) == 0);
}

TEST_CASE("a child of fork starts its own workers, even if the parent's were busy", "[fork]") {
    arrayc_set_threads(3);
    const std::jthread busy([](const std::stop_token& stop) {
        while (!stop.stop_requested()) {
            coversEachUnitOnce(1000);
        }
    });
    for (int round = 0; round < 10; ++round) {
        CHECK(holdsInChild([] { return onEachThread(3, [](int64_t) { return 0; }) == 0 && coversEachUnitOnce(999); }));
    }
}
