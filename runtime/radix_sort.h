#pragma once

// A stable radix sort, from the most significant bits down. Each step spreads a range over buckets that divide the span
// of its own keys, so bits that all its keys share cost nothing.

#include "runtime/abi.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace arrayc::runtime {

/// Calls `body` with each of `0..count`, on any threads. It gives a status, and so does this.
template <typename Body>
int inParallel(int64_t count, Body body) {
    const auto task = [](void* context, int64_t begin, int64_t end) {
        int status = 0;
        for (int64_t index = begin; index < end && status == 0; ++index) {
            status = (*static_cast<Body*>(context))(index);
        }
        return status;
    };
    return arrayc_rt_parallel_for(task, &body, count);
}

/// `Key` gives a record's place in the order as a `uint64_t`.
template <typename Record, typename Key>
class RadixSort {
public:
    /// More buckets would write to more cache lines at once than the first-level cache holds.
    static constexpr int mostBits = 8;
    static constexpr size_t buckets = size_t{1} << mostBits;
    /// A shorter range is sorted in about the time that it takes to wake the workers a few times.
    static constexpr int64_t leastShared = 1 << 15;
    static constexpr int64_t pieces = 64;

    /// What threads need to share one step.
    struct Workspace {
        std::array<std::array<int64_t, buckets>, pieces> places;
        std::array<std::array<uint64_t, 2>, pieces> bounds;
    };

    /// `spare` is as long as `records`.
    RadixSort(Key key, Record* records, Record* spare) : key(key), sides{records, spare} {}

    /// Sorts the range, which is now on `side`, into `records`.
    void sort(int64_t begin, int64_t end, size_t side) const {
        const std::array<uint64_t, 2> bounds =
            end - begin > mostInserted ? boundsOf(begin, end, side) : std::array<uint64_t, 2>{};
        if (bounds[0] == bounds[1]) {
            insert(begin, end, side);
            return;
        }
        const Digit digit(bounds, end - begin);
        std::array<int64_t, buckets> places;
        count(begin, end, side, digit, places);
        int64_t next = begin;
        for (size_t bucket = 0; bucket < digit.buckets; ++bucket) {
            next += std::exchange(places[bucket], next);
        }
        spread(begin, end, side, digit, places);
        // One pass of insertion finishes a whole run of small buckets.
        int64_t unfinished = begin;
        for (size_t bucket = 0; bucket < digit.buckets; ++bucket) {
            if (const int64_t start = bucket == 0 ? begin : places[bucket - 1]; places[bucket] - start > mostInserted) {
                insert(unfinished, start, 1 - side);
                sort(start, places[bucket], 1 - side);
                unfinished = places[bucket];
            }
        }
        insert(unfinished, end, 1 - side);
    }

    /// The same on all threads.
    void sortShared(int64_t begin, int64_t end, size_t side, Workspace& workspace) const {
        const auto eachPiece = [&](auto body) {
            inParallel(pieces, [&](int64_t piece) {
                body(piece, begin + (end - begin) * piece / pieces, begin + (end - begin) * (piece + 1) / pieces);
                return 0;
            });
        };
        eachPiece([&](int64_t piece, int64_t from, int64_t to) { workspace.bounds[piece] = boundsOf(from, to, side); });
        std::array<uint64_t, 2> bounds = workspace.bounds[0];
        for (const auto& [low, high] : workspace.bounds) {
            bounds = {std::min(bounds[0], low), std::max(bounds[1], high)};
        }
        if (bounds[0] == bounds[1]) {
            eachPiece([&](int64_t, int64_t from, int64_t to) { insert(from, to, side); });
            return;
        }
        const Digit digit(bounds, end - begin);
        eachPiece(
            [&](int64_t piece, int64_t from, int64_t to) { count(from, to, side, digit, workspace.places[piece]); });
        std::array<int64_t, buckets + 1> starts = {begin};
        for (size_t bucket = 0; bucket < digit.buckets; ++bucket) {
            starts[bucket + 1] = starts[bucket];
            for (std::array<int64_t, buckets>& places : workspace.places) {
                starts[bucket + 1] += std::exchange(places[bucket], starts[bucket + 1]);
            }
        }
        eachPiece(
            [&](int64_t piece, int64_t from, int64_t to) { spread(from, to, side, digit, workspace.places[piece]); });

        const auto isLarge = [&](size_t bucket) {
            return starts[bucket + 1] - starts[bucket] > std::max(leastShared, (end - begin) / pieces);
        };
        inParallel(static_cast<int64_t>(digit.buckets), [&](int64_t bucket) {
            if (!isLarge(bucket)) {
                sort(starts[bucket], starts[bucket + 1], 1 - side);
            }
            return 0;
        });
        for (size_t bucket = 0; bucket < digit.buckets; ++bucket) {
            if (isLarge(bucket)) {
                sortShared(starts[bucket], starts[bucket + 1], 1 - side, workspace);
            }
        }
    }

private:
    static constexpr int64_t mostInserted = 24;

    /// A bucket is the key, less `lowest`, without its last `shift` bits.
    struct Digit {
        Digit(std::array<uint64_t, 2> bounds, int64_t length) : lowest(bounds[0]) {
            const int bits = std::min<int>(mostBits, std::bit_width(static_cast<uint64_t>(length)) + 1);
            shift = std::max<int>(static_cast<int>(std::bit_width(bounds[1] - lowest)) - bits, 0);
            buckets = ((bounds[1] - lowest) >> shift) + 1;
        }

        uint64_t lowest;
        int shift;
        size_t buckets;
    };

    [[nodiscard]] std::array<uint64_t, 2> boundsOf(int64_t begin, int64_t end, size_t side) const {
        std::array<uint64_t, 2> bounds = {UINT64_MAX, 0};
        for (int64_t position = begin; position < end; ++position) {
            const uint64_t own = key(sides[side][position]);
            bounds = {std::min(bounds[0], own), std::max(bounds[1], own)};
        }
        return bounds;
    }

    void count(int64_t begin, int64_t end, size_t side, Digit digit, std::array<int64_t, buckets>& counts) const {
        std::fill_n(counts.begin(), digit.buckets, 0);
        const Key keyOf = key;
        for (const Record* record = sides[side] + begin; record != sides[side] + end; ++record) {
            ++counts[(keyOf(*record) - digit.lowest) >> digit.shift];
        }
    }

    /// Moves each record to the next place of its bucket, on the other side.
    void spread(int64_t begin, int64_t end, size_t side, Digit digit, std::array<int64_t, buckets>& places) const {
        const Key keyOf = key;
        Record* target = sides[1 - side];
        const Record* last = sides[side] + end;
        for (const Record* record = sides[side] + begin; record != last; ++record) {
            target[places[(keyOf(*record) - digit.lowest) >> digit.shift]++] = *record;
        }
    }

    void insert(int64_t begin, int64_t end, size_t side) const {
        const Key keyOf = key;
        Record* target = sides[0];
        const Record* source = sides[side];
        for (int64_t position = begin; position < end; ++position) {
            const Record record = source[position];
            const uint64_t own = keyOf(record);
            int64_t place = position;
            for (; place > begin && keyOf(target[place - 1]) > own; --place) {
                target[place] = target[place - 1];
            }
            target[place] = record;
        }
    }

    Key key;
    std::array<Record*, 2> sides;
};

} // namespace arrayc::runtime
