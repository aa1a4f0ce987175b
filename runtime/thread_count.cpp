#include "runtime/thread_count.h"

#include "runtime/process.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <unistd.h>

namespace arrayc::runtime {
namespace {

/// The first two numbers in a file of a control group. A missing file or number, or `max`, reads as 0.
std::array<long, 2> readNumbers(const char* root, const char* hierarchy, const char* group, const char* name) {
    std::array<char, PATH_MAX> path{};
    snprintf(path.data(), path.size(), "%s/sys/fs/cgroup%s%s/%s", root, hierarchy, group, name);
    FILE* file = fopen(path.data(), "re");
    if (file == nullptr) {
        return {};
    }
    std::array<char, 64> line{};
    char* rest = fgets(line.data(), line.size(), file);
    fclose(file);
    if (rest == nullptr) {
        return {};
    }
    const long first = strtol(rest, &rest, 10);
    return {first, strtol(rest, nullptr, 10)};
}

int limitOfQuota(long quota, long period) {
    return quota > 0 && period > 0 ? static_cast<int>(std::min<long>((quota - 1) / period + 1, maximumThreads))
                                   : maximumThreads;
}

int limitOfGroup(const char* root, const char* group, bool isUnified) {
    if (isUnified) {
        const auto [quota, period] = readNumbers(root, "", group, "cpu.max");
        return limitOfQuota(quota, period);
    }
    return limitOfQuota(readNumbers(root, "/cpu", group, "cpu.cfs_quota_us")[0],
                        readNumbers(root, "/cpu", group, "cpu.cfs_period_us")[0]);
}

bool hasCpuController(char* controllers) {
    while (const char* name = strsep(&controllers, ",")) {
        if (strcmp(name, "cpu") == 0) {
            return true;
        }
    }
    return false;
}

/// `line` is `id:controllers:/path/of/group`, with no controllers in version 2. The group's ancestors limit it too.
int limitOfMembership(const char* root, char* line) {
    strsep(&line, ":");
    char* controllers = strsep(&line, ":");
    char* group = strsep(&line, "\n");
    if (group == nullptr) {
        return maximumThreads;
    }
    const bool isUnified = *controllers == '\0';
    if (!isUnified && !hasCpuController(controllers)) {
        return maximumThreads;
    }
    int limit = limitOfGroup(root, group, isUnified);
    while (char* slash = strrchr(group, '/')) {
        *slash = '\0';
        limit = std::min(limit, limitOfGroup(root, group, isUnified));
    }
    return limit;
}

int defaultCount() {
    if (const char* text = getenv("ARRAYC_NUM_THREADS")) {
        char* end = nullptr;
        const long count = strtol(text, &end, 10);
        if (count > 0 && *end == '\0') {
            return static_cast<int>(std::min<long>(count, maximumThreads));
        }
    }
    const CpuSet allowed = allowedCpus();
    return std::clamp(CPU_COUNT_S(sizeof allowed, allowed.data()), 1, cgroupCpuLimit(""));
}

} // namespace

CpuSet allowedCpus() {
    CpuSet own{};
    CpuSet ofMainThread{};
    sched_getaffinity(0, sizeof own, own.data());
    sched_getaffinity(getpid(), sizeof ofMainThread, ofMainThread.data());
    CPU_OR_S(sizeof own, own.data(), own.data(), ofMainThread.data());
    return own;
}

int cgroupCpuLimit(const char* root) {
    std::array<char, PATH_MAX> text{};
    snprintf(text.data(), text.size(), "%s/proc/self/cgroup", root);
    int limit = maximumThreads;
    if (FILE* file = fopen(text.data(), "re")) {
        while (fgets(text.data(), text.size(), file) != nullptr) {
            limit = std::min(limit, limitOfMembership(root, text.data()));
        }
        fclose(file);
    }
    return limit;
}

int threadCount() {
    std::atomic<int>& chosenCount = process().threads;
    int count = chosenCount.load(std::memory_order_relaxed);
    if (count != 0) {
        return count;
    }
    // A count that another thread sets meanwhile wins over the default.
    const int fallback = defaultCount();
    return chosenCount.compare_exchange_strong(count, fallback, std::memory_order_relaxed) ? fallback : count;
}

} // namespace arrayc::runtime

void arrayc_set_threads(int count) {
    using namespace arrayc::runtime;
    process().threads.store(std::clamp(count, 0, maximumThreads), std::memory_order_relaxed);
}

int arrayc_get_threads() {
    return arrayc::runtime::threadCount();
}
