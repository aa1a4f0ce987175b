#include "runtime/mappings.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

namespace arrayc::runtime {
namespace {

constexpr size_t hugePageBytes = size_t{2} << 20;

size_t roundUp(size_t value, size_t multiple) {
    return (value + multiple - 1) / multiple * multiple;
}

/// Mappings that nobody uses, oldest first.
class Shelf {
public:
    /// The smallest that fits and is not mostly wasted. Among equals the newest, which may still be in the caches.
    Mapping takeFitting(size_t bytes) {
        size_t best = count;
        for (size_t index = 0; index < count; ++index) {
            const size_t size = mappings[index].bytes;
            if (size >= bytes && size / 2 <= bytes && (best == count || size <= mappings[best].bytes)) {
                best = index;
            }
        }
        return best == count ? Mapping{} : remove(best);
    }

    /// Makes room by unmapping the oldest. `mapping` itself must be within the limit.
    void keep(Mapping mapping) {
        while (count == mappings.size() || totalBytes + mapping.bytes > keptBytesLimit()) {
            unmapOldest();
        }
        mappings[count++] = mapping;
        totalBytes += mapping.bytes;
    }

    void clear() {
        while (count > 0) {
            unmapOldest();
        }
    }

private:
    Mapping remove(size_t index) {
        const Mapping mapping = mappings[index];
        std::copy(mappings.begin() + index + 1, mappings.begin() + count, mappings.begin() + index);
        --count;
        totalBytes -= mapping.bytes;
        return mapping;
    }

    void unmapOldest() {
        const Mapping oldest = remove(0);
        munmap(oldest.start, oldest.bytes);
    }

    /// Enough for a few on each thread of a large machine.
    std::array<Mapping, 512> mappings{};
    size_t count = 0;
    size_t totalBytes = 0;
};

constinit Shelf shelf;
pthread_mutex_t shelfMutex = PTHREAD_MUTEX_INITIALIZER;

Mapping mapPages(size_t bytes) {
    void* start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return start == MAP_FAILED ? Mapping{} : Mapping{static_cast<std::byte*>(start), bytes};
}

/// Huge pages need an aligned address, which takes mapping more and trimming both ends.
Mapping mapHugePages(size_t bytes) {
    const Mapping padded = mapPages(bytes + hugePageBytes);
    if (padded.start == nullptr) {
        return {};
    }
    const auto address = reinterpret_cast<uintptr_t>(padded.start);
    const size_t before = roundUp(address, hugePageBytes) - address;
    std::byte* start = padded.start + before;
    if (before > 0) {
        munmap(padded.start, before);
    }
    munmap(start + bytes, hugePageBytes - before);
    madvise(start, bytes, MADV_HUGEPAGE);
    return {start, bytes};
}

Mapping mapFresh(size_t bytes) {
    return bytes < hugePageBytes ? mapPages(roundUp(bytes, getpagesize()))
                                 : mapHugePages(roundUp(bytes, hugePageBytes));
}

} // namespace

void lockMappings() {
    pthread_mutex_lock(&shelfMutex);
}

void unlockMappings() {
    pthread_mutex_unlock(&shelfMutex);
}

size_t keptBytesLimit() {
    static constinit std::atomic<size_t> known = 0;
    size_t limit = known.load(std::memory_order_relaxed);
    if (limit == 0) {
        limit = std::min(size_t{1} << 30, static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) / 8 * getpagesize());
        known.store(limit, std::memory_order_relaxed);
    }
    return limit;
}

Mapping acquireMapping(size_t bytes) {
    lockMappings();
    Mapping mapping = shelf.takeFitting(bytes);
    unlockMappings();
    if (mapping.start == nullptr) {
        mapping = mapFresh(bytes);
    }
    if (mapping.start == nullptr) {
        // What is kept may be all that stands in the way.
        lockMappings();
        shelf.clear();
        unlockMappings();
        mapping = mapFresh(bytes);
    }
    return mapping;
}

void releaseMapping(Mapping mapping) {
    if (mapping.bytes > keptBytesLimit()) {
        munmap(mapping.start, mapping.bytes);
        return;
    }
    lockMappings();
    shelf.keep(mapping);
    unlockMappings();
}

} // namespace arrayc::runtime
