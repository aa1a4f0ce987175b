// The functions that libFuzzer calls. docs/fuzzing.md says how to run it.

#include "front_end.h"
#include "mutator.h"

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <sys/resource.h>
#include <unistd.h>

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t capacity);

namespace {

/// As much as the driver gives the compiler.
constexpr rlim_t stackBytes = rlim_t{1} << 30;

/// One mutation in this many is libFuzzer's own, on bytes. Those reach the errors of the lexer and the parser.
constexpr unsigned bytePeriod = 5;

/// Without a limit, nine tenths of the corpus have errors, and few mutations get as far as the verifier.
constexpr size_t mostErrorsInCorpus = 1;

std::string_view textOf(const uint8_t* data, size_t size) {
    return {reinterpret_cast<const char*>(data), size};
}

} // namespace

/// A thread with a large stack would cost more than most inputs do, so this starts the program again with one.
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** arguments) {
    rlimit stack{};
    if (getrlimit(RLIMIT_STACK, &stack) == 0 && stack.rlim_cur < stackBytes) {
        stack.rlim_cur = stackBytes;
        if (setrlimit(RLIMIT_STACK, &stack) == 0) {
            execv("/proc/self/exe", *arguments);
        }
        std::perror("cannot get a stack of 1 GiB");
        std::exit(1);
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    return arrayc::fuzz::checkProgram(textOf(data, size)) <= mostErrorsInCorpus ? 0 : -1;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity, unsigned seed) {
    const std::string text = seed % bytePeriod == 0 ? "" : arrayc::fuzz::mutate(textOf(data, size), seed);
    if (text.empty() || text.size() > capacity) {
        return LLVMFuzzerMutate(data, size, capacity);
    }
    return text.copy(reinterpret_cast<char*>(data), capacity);
}

extern "C" size_t LLVMFuzzerCustomCrossOver(const uint8_t* first, size_t firstSize, const uint8_t* second,
                                            size_t secondSize, uint8_t* out, size_t capacity, unsigned seed) {
    const std::string text = arrayc::fuzz::graft(textOf(first, firstSize), textOf(second, secondSize), seed);
    return text.size() > capacity ? 0 : text.copy(reinterpret_cast<char*>(out), capacity);
}
