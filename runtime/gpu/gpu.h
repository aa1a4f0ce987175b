#pragma once

// The side of a context on a GPU, as far as CUDA and OpenCL have it in common.

#include "runtime/backend.h"
#include "runtime/gpu/abi.h"

#include <array>
#include <pthread.h>

namespace arrayc::runtime {

/// As the compiler has it.
constexpr unsigned threadsInBlock = 256;
/// The compiler keeps the arguments of a kernel within OpenCL's 1,024 bytes.
constexpr size_t mostArguments = 128;
/// Further ones are not listed.
constexpr int mostDevices = 64;

/// Those of `compiler/codegen/kernels.h`, and then the kernel's own.
struct Arguments {
    size_t count = 0;
    std::array<uint64_t, mostArguments> words;
    std::array<bool, mostArguments> isArray;

    void add(uint64_t word, bool isAddress = false) {
        words[count] = word;
        isArray[count++] = isAddress;
    }
    void add(const std::byte* address) { add(reinterpret_cast<uint64_t>(address), true); }
};

class Gpu : public Backend {
public:
    explicit Gpu(const arrayc_rt_module& merges) : merges(merges) {}

    int combine(int operation, int type, std::byte* target, const std::byte* source, int64_t count) final;
    int finish() final;
    int checkSoFar() final;
    void close() override;

    /// Starts the arguments of a kernel.
    int prepare(const arrayc_rt_module& module, int64_t kernel, Arguments& arguments);
    virtual int launch(const arrayc_rt_module& module, int64_t kernel, int64_t blocks, Arguments& arguments) = 0;

    /// Scratch memory. What is given back may be taken again at once, since the work is done in order.
    int takeScratch(int64_t bytes, std::byte*& array);
    void giveBack(std::byte* array);

protected:
    /// Waits for the work so far.
    virtual int wait() = 0;

private:
    struct Scratch {
        std::byte* array;
        int64_t bytes;
        Scratch* next = nullptr;
    };

    int createReport();
    void releaseIdleScratch();

    const arrayc_rt_module& merges;
    Scratch* busy = nullptr;
    Scratch* idle = nullptr;
    int64_t idleBytes = 0;
    std::byte* report = nullptr;
    /// Whether a kernel with checks has been launched since the report was last read.
    bool mayHaveFailed = false;
    uint32_t launches = 0;
};

/// The backend that plain functions use, which is opened at the first call.
struct DefaultGpu {
    /// Recursive, since an `extern` function may call another export.
    pthread_mutex_t mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    Backend* backend = nullptr;

    void close();
};

/// A driver with the state that all libraries of its kind share.
struct GpuDriver : Driver {
    DefaultGpu* defaultGpu;
};

/// Unless another library has done so for this kind. Either way this one stays loaded, as drivers keep its kernels.
void registerDriver(const GpuDriver& driver);

/// For an `arrayc_rt_runner`.
int runInContext(Backend& backend, const arrayc_rt_export& function, const uint64_t* words);

} // namespace arrayc::runtime
