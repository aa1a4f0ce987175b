#pragma once

// What generated code calls. That of a library for a GPU also calls `gpu/abi.h`.

#include "runtime/public.h"

#include <atomic>

namespace arrayc::runtime {
class Backend;
}

extern "C" {

struct arrayc_rt_export;

/// How a library runs its exports in a context of a GPU.
struct arrayc_rt_runner {
    int kind;
    int (*run)(arrayc::runtime::Backend& backend, const arrayc_rt_export& function, const uint64_t* words);
};

struct arrayc_rt_kernel {
    const char* name;
    /// For each argument: 's' for a scalar, 'r' for an array that is only read, and 'w' for any other.
    const char* parameters;
    int64_t mayFail;
};

/// As `arrayc_rt_fail` takes them.
struct arrayc_rt_failure {
    int64_t status;
    const char* message;
};

/// The kernels of a library.
struct arrayc_rt_module {
    const arrayc_rt_runner* runner;
    /// PTX, or OpenCL C.
    const char* code;
    int64_t kernelCount;
    const arrayc_rt_kernel* kernels;
    const arrayc_rt_failure* failures;
};

struct arrayc_rt_export {
    const char* name;
    /// It takes each argument in the low bytes of a word.
    int (*call)(const uint64_t* words);
    /// Null in a library for the CPU.
    const arrayc_rt_module* module;
    int64_t wordCount;
    /// For each argument that points to memory of the host even in a context, how many bytes. Else 0.
    const uint8_t* hostBytes;
};

/// The `_on` function of an export.
int arrayc_rt_queue(arrayc_context* context, const arrayc_rt_export* function, const uint64_t* words);

/// The x86-64 level, 1 to 4, that the CPU and the operating system support, capped by `ARRAYC_CPU`. Elsewhere 1.
int arrayc_rt_cpu_level();
/// The same, or 0 until that has been called. Threads that race to set it store the same value.
extern std::atomic<int> arrayc_rt_known_level;

/// Sets this thread's last error and returns `status`. In `message`, each `%d` (signed) or `%u` (unsigned) stands for
/// the next of the two numbers, and `%%` for `%`.
int arrayc_rt_fail(int status, const char* message, int64_t first, int64_t second);

/// Scratch memory, aligned to 64 bytes; null if there is none. `frame` points to a pointer on the caller's stack that
/// starts as null and tracks the caller's live blocks. Blocks may be freed in any order, and 0 bytes are a block too.
void* arrayc_rt_allocate(void** frame, int64_t bytes);
void arrayc_rt_free(void** frame, void* block);
/// Frees what is still live in `frame`, after a failed check.
void arrayc_rt_free_all(void** frame);

/// Does the units `begin..end` of a job, and returns a status.
using arrayc_rt_task = int (*)(void* context, int64_t begin, int64_t end);

/// Calls `task` on ranges that cover `0..count` exactly once, and returns when all are done. A unit is a few
/// microseconds of work, by the compiler's estimate. After a failure the remaining units may be skipped; the status of
/// one failing call is returned, and its message becomes the caller's last error.
int arrayc_rt_parallel_for(arrayc_rt_task task, void* context, int64_t count);

/// Sorts each of `rows` rows in place, stably and with NaN last, and returns a status. `kind` is 'b', 'i', 'u' or 'f',
/// and `bytes` the size of an element.
int arrayc_rt_sort(int kind, int bytes, void* data, int64_t rows, int64_t length);
/// The same for elements in the low bytes of each word, which are replaced by where in their rows they were.
int arrayc_rt_argsort(int kind, int bytes, uint64_t* data, int64_t rows, int64_t length);

/// `print` is a call for each item and then `arrayc_rt_print_end`. Items are separated by a space, and lines from
/// different threads do not mix.
void arrayc_rt_print_text(const char* text);
/// `kind` may also be 'c'. A scalar has rank 0. `data` is row-major.
void arrayc_rt_print_values(int kind, int bytes, int rank, const int64_t* shape, const void* data);
void arrayc_rt_print_end();

/// For `--trace`: a line with the thread's number, the text and the value, for each lane whose guard is not 0. With
/// `ends`, the value is the start of a range.
void arrayc_rt_trace(const char* text, int kind, int bytes, int lanes, const uint8_t* guards, const char* values,
                     const char* ends);
}
