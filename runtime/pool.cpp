// The thread pool. A caller offers seat `i` of its job to worker `i`, so that from one job to the next each core meets
// the same data. It then works itself, and withdraws the offers that nobody took. So it never waits for a worker that
// is asleep, or busy with another caller's job, and no lock is held while a job runs.

#include "runtime/pool.h"

#include "runtime/job.h"
#include "runtime/process.h"
#include "runtime/thread_count.h"
#include "runtime/waiting.h"

#include <algorithm>
#include <csignal>
#include <utility>

namespace arrayc::runtime {
namespace {

/// As much as a main thread has by default, so code that runs serially also runs on a worker.
constexpr size_t workerStackBytes = size_t{8} << 20;
/// The shares of more threads are in scratch memory, since the caller's stack may be small.
constexpr size_t mostSharesOnStack = 32;

class alignas(cacheLineBytes) Worker {
public:
    /// Fails if the worker has a job or an offer already.
    bool offer(Job& job) {
        void* idle = nullptr;
        // Sequentially consistent, as in `sleep`: either the worker sees the offer, or we see that it sleeps.
        if (!mailbox.compare_exchange_strong(idle, &job)) {
            return false;
        }
        if (isAsleep.load() != 0 && isAsleep.exchange(0) != 0) {
            wake(&isAsleep);
        }
        return true;
    }

    /// Fails if the worker has taken the offer.
    bool withdraw(Job& job) {
        void* offered = &job;
        // Looking first leaves the cache line with a worker that spins on it.
        return mailbox.load(std::memory_order_relaxed) == offered &&
               mailbox.compare_exchange_strong(offered, nullptr, std::memory_order_relaxed);
    }

    [[noreturn]] void serve(size_t seat) {
        while (true) {
            Job& job = acceptOffer();
            job.help(seat - job.offset);
            // Idle before the caller can return, so that its next job finds this worker free.
            mailbox.store(nullptr, std::memory_order_relaxed);
            job.vacateSeat();
        }
    }

    void reset() {
        mailbox.store(nullptr, std::memory_order_relaxed);
        isAsleep.store(0, std::memory_order_relaxed);
    }

private:
    Job& acceptOffer() {
        while (true) {
            void* job = nullptr;
            if (!spinUntil([&] { return (job = mailbox.load(std::memory_order_relaxed)) != nullptr; })) {
                sleep();
            } else if (mailbox.compare_exchange_strong(job, this, std::memory_order_acquire)) {
                return *static_cast<Job*>(job);
            }
        }
    }

    void sleep() {
        isAsleep.store(1);
        if (mailbox.load() == nullptr) {
            sleepWhile(&isAsleep, 1);
        }
        isAsleep.store(0, std::memory_order_relaxed);
    }

    /// Null while idle, a job while it is on offer, and the worker's own address while it works.
    std::atomic<void*> mailbox = nullptr;
    std::atomic<uint32_t> isAsleep = 0;
};

/// By seat. The first is never used, since that seat is the caller's.
constinit std::array<Worker, maximumThreads> workers;
/// How many seats have a thread.
constinit std::atomic<size_t> staffedSeats = 1;
/// Set while a thread starts workers.
constinit std::atomic<bool> isGrowing = false;

thread_local bool isInsideJob = false;
constinit thread_local WorkerGroup ownGroup;

void* workerMain(void* argument) {
    auto* worker = static_cast<Worker*>(argument);
    pthread_setname_np(pthread_self(), "arrayc-worker");
    isInsideJob = true;
    worker->serve(worker - workers.data());
}

bool startWorker(Worker& worker) {
    pthread_t thread{};
    return startThread(thread, workerMain, &worker) == 0 && pthread_detach(thread) == 0;
}

/// Starts the workers that are missing for `wanted` seats, and gives the number of seats to use. That is less if the
/// system refuses a thread, or if another caller is starting workers just now.
size_t staff(size_t wanted) {
    size_t seats = staffedSeats.load(std::memory_order_relaxed);
    if (seats < wanted && !isGrowing.exchange(true, std::memory_order_acquire)) {
        seats = staffedSeats.load(std::memory_order_relaxed);
        while (seats < wanted && startWorker(workers[seats])) {
            staffedSeats.store(++seats, std::memory_order_relaxed);
        }
        isGrowing.store(false, std::memory_order_release);
    }
    return std::min(seats, wanted);
}

int runShared(arrayc_rt_task task, void* context, int64_t count, size_t offset, std::span<Share> shares) {
    const size_t seats = shares.size();
    Job job(task, context, count, shares);
    job.offset = offset;
    for (size_t seat = 1; seat < seats; ++seat) {
        if (!workers[offset + seat].offer(job)) {
            job.vacateSeat();
        }
    }
    isInsideJob = true;
    job.work(0);
    isInsideJob = false;
    for (size_t seat = 1; seat < seats; ++seat) {
        if (workers[offset + seat].withdraw(job)) {
            job.vacateSeat();
        }
    }
    return job.finish();
}

} // namespace

int own::runUnits(arrayc_rt_task task, void* context, int64_t count) {
    const size_t offset = ownGroup.offset;
    const size_t wanted =
        isInsideJob ? 1 : std::min<int64_t>(ownGroup.threads > 0 ? ownGroup.threads : threadCount(), count);
    const size_t seats = wanted == 1 ? 1 : std::max(staff(offset + wanted), offset + 1) - offset;
    alignas(Share) std::array<std::byte, mostSharesOnStack * sizeof(Share)> onStack;
    void* frame = nullptr;
    void* shares =
        seats <= mostSharesOnStack ? onStack.data() : allocate(&frame, static_cast<int64_t>(seats * sizeof(Share)));
    if (seats == 1 || shares == nullptr) {
        return task(context, 0, count);
    }
    const int status = runShared(task, context, count, offset, {static_cast<Share*>(shares), seats});
    releaseAll(&frame);
    return status;
}

// A child of `fork` starts its own workers when it needs them.
void own::forgetWorkers() {
    for (Worker& worker : std::span(workers).first(staffedSeats.load(std::memory_order_relaxed))) {
        worker.reset();
    }
    staffedSeats.store(1, std::memory_order_relaxed);
    isGrowing.store(false, std::memory_order_relaxed);
}

WorkerGroup own::useWorkers(WorkerGroup group) {
    return std::exchange(ownGroup, group);
}

int startThread(pthread_t& thread, void* (*main)(void*), void* argument) {
    // Signals sent to the process belong to the program's own threads. A new thread inherits its creator's mask.
    sigset_t blocked;
    sigfillset(&blocked);
    for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGPROF}) {
        sigdelset(&blocked, fault);
    }
    sigset_t previous;
    pthread_sigmask(SIG_SETMASK, &blocked, &previous);

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, workerStackBytes);
    const int error = pthread_create(&thread, &attributes, main, argument);
    pthread_attr_destroy(&attributes);
    if (error == 0) {
        const CpuSet allowed = allowedCpus();
        pthread_setaffinity_np(thread, sizeof allowed, allowed.data());
    }

    pthread_sigmask(SIG_SETMASK, &previous, nullptr);
    return error;
}

} // namespace arrayc::runtime

int arrayc_rt_parallel_for(arrayc_rt_task task, void* context, int64_t count) {
    using namespace arrayc::runtime;
    if (count <= 1) {
        return count == 1 ? task(context, 0, 1) : 0;
    }
    return process().runUnits(task, context, count);
}
