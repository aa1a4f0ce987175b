#include "catch.h"
#include "runtime/abi.h"
#include "runtime/cpu.h"
#include "runtime/thread_count.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <sched.h>
#include <string>

using namespace arrayc::runtime;

namespace {

/// The limit in a made-up file system.
int limitWith(const std::map<std::string, std::string>& files) {
    std::string root = std::filesystem::temp_directory_path() / "arrayc-cgroup-XXXXXX";
    REQUIRE(mkdtemp(root.data()) != nullptr);
    for (const auto& [name, text] : files) {
        const std::filesystem::path path = root + name;
        std::filesystem::create_directories(path.parent_path());
        std::ofstream(path) << text << '\n';
    }
    const int limit = cgroupCpuLimit(root.c_str());
    std::filesystem::remove_all(root);
    return limit;
}

int defaultCountWith(const char* variable) {
    setenv("ARRAYC_NUM_THREADS", variable, 1);
    arrayc_set_threads(0);
    const int count = arrayc_get_threads();
    unsetenv("ARRAYC_NUM_THREADS");
    return count;
}

} // namespace

TEST_CASE("the thread count is what was set, up to the maximum") {
    arrayc_set_threads(7);
    CHECK(arrayc_get_threads() == 7);
    arrayc_set_threads(1'000'000);
    CHECK(arrayc_get_threads() == maximumThreads);
}

TEST_CASE("the default thread count comes from the environment, else from the affinity") {
    cpu_set_t usual;
    REQUIRE(sched_getaffinity(0, sizeof usual, &usual) == 0);
    cpu_set_t single;
    CPU_ZERO(&single);
    CPU_SET(sched_getcpu(), &single);
    REQUIRE(sched_setaffinity(0, sizeof single, &single) == 0);

    CHECK(defaultCountWith("5") == 5);
    CHECK(defaultCountWith("99999999999999999999") == maximumThreads);
    for (const char* nonsense : {"", "0", "-3", "many", "4x"}) {
        CHECK(defaultCountWith(nonsense) == 1);
    }
    sched_setaffinity(0, sizeof usual, &usual);
}

TEST_CASE("the tightest quota of a control group and its ancestors counts, rounded up") {
    CHECK(limitWith({{"/proc/self/cgroup", "0::/"}, {"/sys/fs/cgroup/cpu.max", "150000 100000"}}) == 2);
    CHECK(limitWith({{"/proc/self/cgroup", "0::/a/b/c"},
                     {"/sys/fs/cgroup/a/cpu.max", "300000 100000"},
                     {"/sys/fs/cgroup/a/b/cpu.max", "max 100000"},
                     {"/sys/fs/cgroup/a/b/c/cpu.max", "800000 100000"}}) == 3);
    CHECK(limitWith({{"/proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/docker/1"},
                     {"/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "400000"},
                     {"/sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000"},
                     {"/sys/fs/cgroup/cpu/other/cpu.cfs_quota_us", "100000"},
                     {"/sys/fs/cgroup/cpu/other/cpu.cfs_period_us", "100000"}}) == 4);
}

TEST_CASE("without a quota there is no limit") {
    CHECK(limitWith({}) == maximumThreads);
    CHECK(limitWith({{"/proc/self/cgroup", "nonsense"}}) == maximumThreads);
    CHECK(limitWith({{"/proc/self/cgroup", "1:cpu:/"},
                     {"/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1"},
                     {"/sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000"}}) == maximumThreads);
}

TEST_CASE("the CPU level agrees with the C compiler's detection") {
    CHECK((supportedLevel() >= 2) == static_cast<bool>(__builtin_cpu_supports("x86-64-v2")));
    CHECK((supportedLevel() >= 3) == static_cast<bool>(__builtin_cpu_supports("x86-64-v3")));
    CHECK((supportedLevel() == 4) == static_cast<bool>(__builtin_cpu_supports("x86-64-v4")));
    CHECK(arrayc_rt_cpu_level() == cappedLevel(supportedLevel(), getenv("ARRAYC_CPU")));
}

TEST_CASE("a cap lowers the CPU level, and never raises it") {
    CHECK(cappedLevel(4, "x86-64") == 1);
    CHECK(cappedLevel(4, "x86-64-v2") == 2);
    CHECK(cappedLevel(4, "x86-64-v3") == 3);
    CHECK(cappedLevel(3, "x86-64-v4") == 3);
    CHECK(cappedLevel(3, "pentium") == 3);
    CHECK(cappedLevel(3, nullptr) == 3);
}
