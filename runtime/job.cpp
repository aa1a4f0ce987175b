#include "runtime/job.h"

#include "runtime/sanitizer.h"
#include "runtime/waiting.h"

#include <algorithm>
#include <memory>

namespace arrayc::runtime {
namespace {

constexpr uint32_t callerSleeps = uint32_t{1} << 31;

/// A thread takes this part of what remains. So the number of takes grows with the logarithm of the job's size, and
/// the last ones are single steps, which lets all threads end together.
constexpr uint32_t takeDivisor = 8;

int64_t divideRoundingUp(int64_t positive, int64_t divisor) {
    return (positive - 1) / divisor + 1;
}

} // namespace

Share::Steps Share::take(bool isOwner) {
    // Relaxed, since this only decides who does a step. Data is published by the offer and by `vacateSeat`.
    Steps seen = remaining.load(std::memory_order_relaxed);
    while (seen.begin < seen.end) {
        const uint32_t size = std::max<uint32_t>(1, (seen.end - seen.begin) / takeDivisor);
        const uint32_t cut = isOwner ? seen.begin + size : seen.end - size;
        const Steps front = {seen.begin, cut};
        const Steps back = {cut, seen.end};
        if (remaining.compare_exchange_weak(seen, isOwner ? back : front, std::memory_order_relaxed)) {
            return isOwner ? front : back;
        }
    }
    return seen;
}

Job::Job(arrayc_rt_task task, void* context, int64_t count, std::span<Share> shares)
    : task(task), context(context), count(count), unitsPerStep(divideRoundingUp(count, UINT32_MAX)), shares(shares),
      helpers(static_cast<uint32_t>(shares.size() - 1)) {
    const auto steps = static_cast<uint64_t>(divideRoundingUp(count, unitsPerStep));
    const auto start = [&](size_t seat) { return static_cast<uint32_t>(steps * seat / shares.size()); };
    for (size_t seat = 0; seat < shares.size(); ++seat) {
        std::construct_at(&shares[seat], Share::Steps{start(seat), start(seat + 1)});
    }
    noteRelease(this);
}

void Job::run(Share::Steps steps) {
    const auto unit = [&](uint64_t step) {
        return static_cast<int64_t>(std::min<uint64_t>(step * unitsPerStep, count));
    };
    const int result = task(context, unit(steps.begin), unit(steps.end));
    int none = 0;
    if (result != 0 && status.compare_exchange_strong(none, result, std::memory_order_relaxed)) {
        failure = lastError();
    }
}

void Job::work(size_t seat) {
    // Shares never grow, so one round leaves nothing undone.
    for (size_t distance = 0; distance < shares.size(); ++distance) {
        Share& share = shares[(seat + distance) % shares.size()];
        while (status.load(std::memory_order_relaxed) == 0) {
            const Share::Steps steps = share.take(distance == 0);
            if (steps.begin == steps.end) {
                break;
            }
            run(steps);
        }
    }
}

void Job::help(size_t seat) {
    noteAcquire(this);
    floatingPointMode.apply();
    work(seat);
    noteRelease(&failure);
}

void Job::vacateSeat() {
    std::atomic<uint32_t>* const word = &helpers;
    finishStreamedStores();
    // The release publishes this thread's results.
    if (word->fetch_sub(1, std::memory_order_release) == (callerSleeps | 1)) {
        wake(word);
    }
}

int Job::finish() {
    if (!spinUntil([&] { return helpers.load(std::memory_order_acquire) == 0; })) {
        uint32_t seen = helpers.fetch_or(callerSleeps, std::memory_order_acquire) | callerSleeps;
        while (seen != callerSleeps) {
            sleepWhile(&helpers, seen);
            seen = helpers.load(std::memory_order_acquire);
        }
    }
    noteAcquire(&failure);
    const int result = status.load(std::memory_order_relaxed);
    if (result != 0) {
        lastError() = failure;
    }
    return result;
}

} // namespace arrayc::runtime
