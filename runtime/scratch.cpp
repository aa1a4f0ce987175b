// Scratch memory. Small blocks come from the C library through a cache on each thread, and large ones are mappings.

#include "runtime/mappings.h"
#include "runtime/process.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstdlib>
#include <memory>
#include <pthread.h>

namespace arrayc::runtime {
namespace {

constexpr size_t blockAlignment = 64;

/// Lies just before the memory that the caller gets.
struct alignas(blockAlignment) Block {
    /// In the list of a frame's live blocks. A cache's lists use only `next`.
    Block* previous = nullptr;
    Block* next = nullptr;
    /// A large block's.
    Mapping mapping;
    /// A small block's: it has room for `blockAlignment << sizeClass` bytes.
    size_t sizeClass = 0;
};

constexpr size_t sizeClasses = 13;
/// 256 KiB. Filling more takes so long that the lock around the mappings does not show.
constexpr size_t largestSmallBytes = blockAlignment << (sizeClasses - 1);
/// This bounds a thread's cache at 8 MiB.
constexpr int cachedPerClass = 16;

struct ThreadCache {
    struct List {
        Block* first = nullptr;
        int length = 0;
    };
    std::array<List, sizeClasses> lists;
    /// Whether the end of the thread will empty the cache.
    bool isRegistered = false;
};

constinit thread_local ThreadCache threadCache;
pthread_once_t exitKeyOnce = PTHREAD_ONCE_INIT;
pthread_key_t exitKey;
bool hasExitKey = false;

void emptyCache(void* argument) {
    auto& cache = *static_cast<ThreadCache*>(argument);
    for (ThreadCache::List& list : cache.lists) {
        while (Block* block = list.first) {
            list.first = block->next;
            free(block);
        }
    }
    cache = {};
}

bool registerCache(ThreadCache& cache) {
    if (!cache.isRegistered) {
        pthread_once(&exitKeyOnce, [] { hasExitKey = pthread_key_create(&exitKey, emptyCache) == 0; });
        cache.isRegistered = hasExitKey && pthread_setspecific(exitKey, &cache) == 0;
    }
    return cache.isRegistered;
}

Block* allocateSmall(size_t bytes) {
    const size_t sizeClass = std::bit_width((std::max<size_t>(bytes, 1) - 1) / blockAlignment);
    ThreadCache::List& list = threadCache.lists[sizeClass];
    if (Block* block = list.first) {
        list.first = block->next;
        --list.length;
        return block;
    }
    auto* block = static_cast<Block*>(aligned_alloc(blockAlignment, sizeof(Block) + (blockAlignment << sizeClass)));
    return block == nullptr ? nullptr : std::construct_at(block, Block{.sizeClass = sizeClass});
}

void freeSmall(Block* block) {
    ThreadCache& cache = threadCache;
    ThreadCache::List& list = cache.lists[block->sizeClass];
    if (list.length == cachedPerClass || !registerCache(cache)) {
        free(block);
        return;
    }
    block->next = list.first;
    list.first = block;
    ++list.length;
}

/// Arrays that all start a page compete for the same cache sets when one loop walks them together. So large blocks
/// take turns at several offsets, each a page and five cache lines after the last.
constexpr size_t offsetCount = 8;
constexpr size_t offsetStep = 4096 + 5 * blockAlignment;

Block* allocateLarge(size_t bytes) {
    static constinit std::atomic<size_t> turn = 0;
    const Mapping mapping = acquireMapping(offsetCount * offsetStep + bytes);
    if (mapping.start == nullptr) {
        return nullptr;
    }
    const size_t offset = turn.fetch_add(1, std::memory_order_relaxed) % offsetCount * offsetStep;
    return std::construct_at(reinterpret_cast<Block*>(mapping.start + offset), Block{.mapping = mapping});
}

void link(void** frame, Block* block) {
    block->previous = nullptr;
    block->next = static_cast<Block*>(*frame);
    if (block->next != nullptr) {
        block->next->previous = block;
    }
    *frame = block;
}

void unlink(void** frame, Block* block) {
    if (block->next != nullptr) {
        block->next->previous = block->previous;
    }
    if (block->previous != nullptr) {
        block->previous->next = block->next;
    } else {
        *frame = block->next;
    }
}

void giveBack(Block* block) {
    if (block->mapping.start == nullptr) {
        freeSmall(block);
    } else {
        releaseMapping(block->mapping);
    }
}

} // namespace

void* own::allocate(void** frame, int64_t bytes) {
    if (bytes < 0) {
        return nullptr;
    }
    const auto size = static_cast<size_t>(bytes);
    Block* block = size <= largestSmallBytes ? allocateSmall(size) : allocateLarge(size);
    if (block == nullptr) {
        return nullptr;
    }
    link(frame, block);
    return block + 1;
}

void own::release(void** frame, void* block) {
    Block* header = static_cast<Block*>(block) - 1;
    unlink(frame, header);
    giveBack(header);
}

void own::releaseAll(void** frame) {
    while (auto* block = static_cast<Block*>(*frame)) {
        *frame = block->next;
        giveBack(block);
    }
}

} // namespace arrayc::runtime

void* arrayc_rt_allocate(void** frame, int64_t bytes) {
    return arrayc::runtime::process().allocate(frame, bytes);
}

void arrayc_rt_free(void** frame, void* block) {
    arrayc::runtime::process().release(frame, block);
}

void arrayc_rt_free_all(void** frame) {
    arrayc::runtime::process().releaseAll(frame);
}
