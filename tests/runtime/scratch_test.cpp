#include "catch.h"
#include "child_process.h"
#include "runtime/abi.h"
#include "runtime/mappings.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <fstream>
#include <malloc.h>
#include <random>
#include <span>
#include <sys/resource.h>
#include <thread>
#include <vector>

namespace {

constexpr int64_t mebibyte = 1 << 20;

int64_t mappedBytes() {
    int64_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    return pages * sysconf(_SC_PAGESIZE);
}

void allocateAndFree(int64_t bytes) {
    void* frame = nullptr;
    arrayc_rt_allocate(&frame, bytes);
    arrayc_rt_free_all(&frame);
}

/// Fills blocks of random sizes, and frees them in a random order, checking that each still holds its filling.
bool blocksStayApart(unsigned seed) {
    std::mt19937 random(seed);
    void* frame = nullptr;
    std::vector<std::span<char>> blocks;
    const auto filling = [](std::span<char> block) {
        return std::vector(block.size(), static_cast<char>(block.size()));
    };
    for (int index = 0; index < 60; ++index) {
        const auto bytes = static_cast<int64_t>(1 + random() % (2U << random() % 22));
        blocks.emplace_back(static_cast<char*>(arrayc_rt_allocate(&frame, bytes)), bytes);
        memcpy(blocks.back().data(), filling(blocks.back()).data(), bytes);
    }
    std::shuffle(blocks.begin(), blocks.end(), random);
    bool intact = true;
    for (const std::span<char> block : blocks) {
        intact = intact && memcmp(block.data(), filling(block).data(), block.size()) == 0;
        arrayc_rt_free(&frame, block.data());
    }
    return intact && frame == nullptr;
}

} // namespace

TEST_CASE("blocks of every size are aligned and distinct") {
    const int64_t bytes = GENERATE(as<int64_t>(), 0, 1, 64, 65, 262'144, 262'145, 2 * mebibyte, 5 * mebibyte + 1);
    void* frame = nullptr;
    void* first = arrayc_rt_allocate(&frame, bytes);
    void* second = arrayc_rt_allocate(&frame, bytes);
    CHECK(first != second);
    for (void* block : {first, second}) {
        REQUIRE(block != nullptr);
        CHECK(reinterpret_cast<uintptr_t>(block) % 64 == 0);
        memset(block, 1, bytes);
    }
    arrayc_rt_free_all(&frame);
    CHECK(frame == nullptr);
}

TEST_CASE("blocks never overlap, on any number of threads, and may be freed in any order") {
    std::atomic<int> intact = 0;
    {
        std::vector<std::jthread> threads(4);
        for (unsigned index = 0; index < threads.size(); ++index) {
            threads[index] = std::jthread([&, index] { intact += blocksStayApart(index) && blocksStayApart(~index); });
        }
    }
    CHECK(intact == 4);
}

TEST_CASE("an impossible size gives null and leaves the frame alone") {
    void* frame = nullptr;
    CHECK(arrayc_rt_allocate(&frame, GENERATE(as<int64_t>(), -1, int64_t{1} << 56, INT64_MAX)) == nullptr);
    CHECK(frame == nullptr);
}

TEST_CASE("a small block is used again by the same thread") {
    void* frame = nullptr;
    void* first = arrayc_rt_allocate(&frame, 1000);
    arrayc_rt_free_all(&frame);
    CHECK(arrayc_rt_allocate(&frame, 900) == first);
    arrayc_rt_free_all(&frame);
}

TEST_CASE("the pages of a large block are kept for the next call") {
    constexpr int64_t bytes = 9 * mebibyte;
    void* frame = nullptr;
    memset(arrayc_rt_allocate(&frame, bytes), 'k', bytes);
    arrayc_rt_free_all(&frame);
    CHECK(static_cast<char*>(arrayc_rt_allocate(&frame, bytes))[bytes / 2] == 'k');
    arrayc_rt_free_all(&frame);
}

TEST_CASE("no more than the limit is kept", "[footprint]") {
    const auto limit = static_cast<int64_t>(arrayc::runtime::keptBytesLimit());
    const int64_t before = mappedBytes();
    void* frame = nullptr;
    for (const int64_t bytes : {limit / 3, limit / 3, limit / 2, limit / 2, limit + 1}) {
        REQUIRE(arrayc_rt_allocate(&frame, bytes) != nullptr);
    }
    arrayc_rt_free_all(&frame);
    CHECK(mappedBytes() - before <= limit + mebibyte);
}

TEST_CASE("a thread that ends gives its cache back", "[footprint]") {
    const auto usedBytes = [] { return static_cast<int64_t>(mallinfo2().uordblks); };
    const int64_t before = usedBytes();
    for (int index = 0; index < 100; ++index) {
        std::thread(allocateAndFree, 60'000).join();
    }
    CHECK(usedBytes() - before < mebibyte);
}

TEST_CASE("what is kept gives way when memory runs out", "[fork]") {
    CHECK(holdsInChild([] {
        allocateAndFree(INT64_MAX);
        const auto room = static_cast<rlim_t>(mappedBytes() + 60 * mebibyte);
        const rlimit limit = {room, room};
        setrlimit(RLIMIT_AS, &limit);
        allocateAndFree(30 * mebibyte);
        void* frame = nullptr;
        return arrayc_rt_allocate(&frame, 50 * mebibyte) != nullptr &&
               arrayc_rt_allocate(&frame, 50 * mebibyte) == nullptr;
    }));
}

TEST_CASE("a child of fork can allocate, even if another thread was doing so", "[fork]") {
    const std::jthread busy([](const std::stop_token& stop) {
        while (!stop.stop_requested()) {
            allocateAndFree(mebibyte);
        }
    });
    for (int round = 0; round < 20; ++round) {
        CHECK(holdsInChild([] {
            void* frame = nullptr;
            return arrayc_rt_allocate(&frame, mebibyte) != nullptr;
        }));
    }
}
