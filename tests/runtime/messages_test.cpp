#include "catch.h"
#include "runtime/abi.h"

#include <cmath>
#include <cstdio>
#include <numeric>
#include <string>
#include <sys/mman.h>
#include <thread>
#include <unistd.h>
#include <vector>

namespace {

template <typename Action>
std::string standardErrorOf(Action action) {
    const int capture = memfd_create("stderr", 0);
    const int usual = dup(STDERR_FILENO);
    dup2(capture, STDERR_FILENO);
    action();
    dup2(usual, STDERR_FILENO);
    std::string text(lseek(capture, 0, SEEK_END), '\0');
    text.resize(pread(capture, text.data(), text.size(), 0));
    close(usual);
    close(capture);
    return text;
}

template <typename Value>
std::string printed(char kind, const std::vector<int64_t>& shape, const std::vector<Value>& values) {
    return standardErrorOf([&] {
        arrayc_rt_print_values(kind, sizeof(Value), static_cast<int>(shape.size()), shape.data(), values.data());
        arrayc_rt_print_end();
    });
}

std::vector<int32_t> countTo(size_t end) {
    std::vector<int32_t> values(end);
    std::iota(values.begin(), values.end(), 0);
    return values;
}

} // namespace

TEST_CASE("an error's message gets its numbers") {
    CHECK(arrayc_rt_fail(3, "%d of %u is 100%% wrong %s %", INT64_MIN, -1) == 3);
    CHECK(std::string(arrayc_last_error()) == "-9223372036854775808 of 18446744073709551615 is 100% wrong %s %");
}

TEST_CASE("a long message is cut between characters") {
    std::string message;
    for (int index = 0; index < 1000; ++index) {
        message += "€";
    }
    arrayc_rt_fail(5, message.c_str(), 0, 0);
    const std::string kept = arrayc_last_error();
    CHECK(kept.size() > 900);
    CHECK(kept.size() % 3 == 0);
    CHECK(message.starts_with(kept));
}

TEST_CASE("each thread has its own last error") {
    arrayc_rt_fail(1, "mine", 0, 0);
    std::string atStart = "unread";
    std::thread([&] {
        atStart = arrayc_last_error();
        arrayc_rt_fail(1, "theirs", 0, 0);
    }).join();
    CHECK(atStart.empty());
    CHECK(std::string(arrayc_last_error()) == "mine");
}

TEST_CASE("integers print by their sign and width") {
    CHECK(printed<int8_t>('i', {}, {-5}) == "-5\n");
    CHECK(printed<int8_t>('u', {}, {-5}) == "251\n");
    CHECK(printed<int64_t>('i', {}, {INT64_MIN}) == "-9223372036854775808\n");
    CHECK(printed<uint8_t>('b', {2}, {1, 0}) == "[ true false]\n");
}

TEST_CASE("floats print with the fewest digits that read back") {
    CHECK(printed<float>('f', {}, {0.1F}) == "0.1\n");
    CHECK(printed<double>('f', {}, {0.1 + 0.2}) == "0.30000000000000004\n");
    CHECK(printed<double>('f', {}, {1200}) == "1200.0\n");
    CHECK(printed<double>('f', {}, {-0.0}) == "-0.0\n");
    CHECK(printed<double>('f', {2}, {1.5e-7, 1e300}) == "[1.5e-07  1e+300]\n");
    CHECK(printed<float>('f', {3}, {-NAN, INFINITY, -INFINITY}) == "[ nan  inf -inf]\n");
}

TEST_CASE("arrays print as NumPy lays them out") {
    CHECK(printed('i', {2, 0}, countTo(0)) == "[]\n");
    CHECK(printed('i', {2, 2, 3}, countTo(12)) == "[[[ 0  1  2]\n  [ 3  4  5]]\n\n [[ 6  7  8]\n  [ 9 10 11]]]\n");
    CHECK(printed('i', {1001}, countTo(1001)) == "[   0    1    2 ...  998  999 1000]\n");
    CHECK(printed('i', {600, 2}, countTo(1200)) ==
          "[[   0    1]\n [   2    3]\n [   4    5]\n ...\n [1194 1195]\n [1196 1197]\n [1198 1199]]\n");
}

TEST_CASE("lines from different threads do not mix") {
    constexpr int lines = 500;
    const auto printLines = [] {
        for (int index = 0; index < lines; ++index) {
            arrayc_rt_print_text("one");
            arrayc_rt_print_text("line");
            arrayc_rt_print_end();
        }
    };
    std::string expected;
    for (int index = 0; index < 2 * lines; ++index) {
        expected += "one line\n";
    }
    CHECK(standardErrorOf([&] {
              const std::jthread other(printLines);
              printLines();
          }) == expected);
}
