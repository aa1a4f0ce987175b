// A stand-in for libcuda.so.1. It runs no kernel, so it is no evidence that the kernels are right.
//
// It holds the calls of the host side to the rules of the driver API's reference: `cuInit` comes first; a context is
// current and retained; handles are live and of that context; copies stay within an allocation; a launch has a grid
// within the limits, and a word for each parameter that the PTX declares; and nothing is freed, unloaded or read by
// another stream while work that uses it may be under way. A broken rule ends the process.

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <sys/mman.h>
#include <vector>

namespace {

enum Result : int {
    Success = 0,
    InvalidValue = 1,
    OutOfMemory = 2,
    NoDevice = 100,
    InvalidPtx = 218,
    NotFound = 500,
    LaunchFailed = 719
};

constexpr int deviceCount = 2;
constexpr size_t largestAllocation = size_t{1} << 32;

struct Context {
    int references = 0;
};

struct Stream {
    Context* context;
};

struct Allocation {
    Context* context;
    /// The addresses that the caller gets cannot be read.
    std::vector<char> content;
    /// The streams that have used it since they were last synchronised.
    std::set<Stream*> users;
};

struct Kernel {
    struct Module* module;
    size_t parameters;
};

struct Module {
    Context* context;
    std::string text;
    std::map<std::string, Kernel> kernels;
    std::set<Stream*> users;
};

std::recursive_mutex mutex;
bool isStarted = false;
Context contexts[deviceCount];
std::set<Stream*> streams;
std::set<Module*> modules;
std::map<char*, Allocation> allocations;
std::map<std::string, int64_t> counts;
thread_local std::vector<Context*> current;

void require(bool holds, const char* rule) {
    if (!holds) {
        fprintf(stderr, "broken rule of the CUDA driver API: %s\n", rule);
        abort();
    }
}

/// Lives for one call, and counts it.
class Call {
public:
    explicit Call(const char* name, bool needsContext = true) {
        ++counts[name];
        require(isStarted, "cuInit comes before every other call");
        require(!needsContext || (!current.empty() && current.back()->references > 0), "a retained context is current");
    }

private:
    std::lock_guard<std::recursive_mutex> lock{mutex};
};

/// Such an error stays with the process.
bool hasLaunchFailed = false;

/// Whether the test has asked for this failure.
bool fails(const char* name) {
    const char* wanted = getenv("STAND_IN_FAILS");
    return wanted != nullptr && strcmp(wanted, name) == 0;
}

void requireStream(Stream* stream) {
    require(stream == nullptr || (streams.contains(stream) && stream->context == current.back()),
            "a stream is live, and of the current context");
}

std::pair<char* const, Allocation>* allocationAt(const char* address) {
    auto after = allocations.upper_bound(const_cast<char*>(address));
    return after != allocations.begin() && (--after, address < after->first + after->second.content.size()) ? &*after
                                                                                                            : nullptr;
}

char* use(const char* address, size_t bytes, Stream* stream) {
    requireStream(stream);
    auto* found = allocationAt(address);
    require(found != nullptr && address + bytes <= found->first + found->second.content.size(),
            "an array is within one allocation");
    Allocation& allocation = found->second;
    require(allocation.context == current.back(), "without peer access, memory is used in its own context");
    allocation.users.insert(stream);
    require(allocation.users.size() == 1, "streams that share memory are synchronised");
    return allocation.content.data() + (address - found->first);
}

} // namespace

extern "C" {

/// How often a function was called, or how many `streams`, `modules`, `allocations`, `references` or `pushes` are live.
int64_t standInCount(const char* name) {
    const std::lock_guard lock(mutex);
    counts["streams"] = std::ssize(streams);
    counts["modules"] = std::ssize(modules);
    counts["allocations"] = std::ssize(allocations);
    counts["references"] = contexts[0].references + contexts[1].references;
    counts["pushes"] = std::ssize(current);
    return counts[name];
}

int cuInit(unsigned flags) {
    const std::lock_guard lock(mutex);
    require(flags == 0, "the flags of cuInit are 0");
    isStarted = !fails(__func__);
    return isStarted ? Success : NoDevice;
}

int cuGetErrorString(int result, const char** text) {
    *text = result == NoDevice ? "no CUDA-capable device is detected" : "the stand-in's error";
    return Success;
}

int cuDeviceGetCount(int* count) {
    const Call call(__func__, false);
    *count = deviceCount;
    return Success;
}

int cuDeviceGet(int* device, int index) {
    const Call call(__func__, false);
    require(index >= 0 && index < deviceCount, "the ordinal of a device is below their count");
    *device = 100 + index;
    return Success;
}

int cuDeviceGetName(char* name, int room, int device) {
    const Call call(__func__, false);
    snprintf(name, room, "stand-in %d", device - 100);
    return Success;
}

int cuDevicePrimaryCtxRetain(Context** context, int device) {
    const Call call(__func__, false);
    require(device >= 100 && device < 100 + deviceCount, "a device comes from cuDeviceGet");
    ++(*context = &contexts[device - 100])->references;
    return Success;
}

int cuDevicePrimaryCtxRelease_v2(int device) {
    const Call call(__func__, false);
    require(contexts[device - 100].references-- > 0, "a context is released only if it is retained");
    return Success;
}

int cuCtxPushCurrent_v2(Context* context) {
    const Call call(__func__, false);
    require(context != nullptr && context->references > 0, "only a retained context is pushed");
    current.push_back(context);
    return Success;
}

int cuCtxPopCurrent_v2(Context** context) {
    const Call call(__func__);
    *context = current.back();
    current.pop_back();
    return Success;
}

int cuStreamCreate(Stream** stream, unsigned flags) {
    const Call call(__func__);
    require(flags <= 1, "the flags of a stream are known");
    streams.insert(*stream = new Stream{current.back()});
    return Success;
}

int cuStreamSynchronize(Stream* stream) {
    const Call call(__func__);
    requireStream(stream);
    for (auto& [start, allocation] : allocations) {
        allocation.users.erase(stream);
    }
    for (Module* module : modules) {
        module->users.erase(stream);
    }
    return hasLaunchFailed ? LaunchFailed : Success;
}

int cuStreamDestroy_v2(Stream* stream) {
    const Call call(__func__);
    require(stream != nullptr, "the default stream is not destroyed");
    requireStream(stream);
    streams.erase(stream);
    delete stream;
    return hasLaunchFailed ? LaunchFailed : Success;
}

int cuMemAlloc_v2(char** array, size_t bytes) {
    const Call call(__func__);
    require(bytes > 0, "an allocation is not empty");
    if (bytes > largestAllocation) {
        return OutOfMemory;
    }
    *array = static_cast<char*>(mmap(nullptr, bytes + 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    allocations[*array] = {current.back(), std::vector<char>(bytes)};
    return Success;
}

int cuMemFree_v2(char* array) {
    const Call call(__func__);
    require(allocations.contains(array), "only what cuMemAlloc gave is freed, once");
    require(allocations[array].users.empty(), "memory is freed after its work is done");
    munmap(array, allocations[array].content.size() + 1);
    allocations.erase(array);
    return hasLaunchFailed ? LaunchFailed : Success;
}

int cuPointerGetAttribute(const char** value, int attribute, const char* address) {
    const Call call(__func__);
    require(attribute == 3, "the attribute is CU_POINTER_ATTRIBUTE_DEVICE_POINTER");
    const auto* found = allocationAt(address);
    if (found == nullptr || found->second.context != current.back()) {
        return InvalidValue;
    }
    *value = address;
    return Success;
}

int cuMemcpyHtoDAsync_v2(char* target, const void* source, size_t bytes, Stream* stream) {
    const Call call(__func__);
    counts["bytes to the device"] += static_cast<int64_t>(bytes);
    memcpy(use(target, bytes, stream), source, bytes);
    return Success;
}

int cuMemcpyDtoHAsync_v2(void* target, const char* source, size_t bytes, Stream* stream) {
    const Call call(__func__);
    counts["bytes to the host"] += static_cast<int64_t>(bytes);
    memcpy(target, use(source, bytes, stream), bytes);
    return Success;
}

int cuMemcpyDtoDAsync_v2(char* target, const char* source, size_t bytes, Stream* stream) {
    const Call call(__func__);
    require(target + bytes <= source || source + bytes <= target, "the two sides of a copy do not overlap");
    memcpy(use(target, bytes, stream), use(source, bytes, stream), bytes);
    return Success;
}

int cuModuleLoadDataEx(Module** module, const char* text, unsigned optionCount, const int* options, void** values) {
    const Call call(__func__);
    require(optionCount == 2 && options[0] == 5 && options[1] == 6, "an error log comes with its size");
    if (fails(__func__) || strstr(text, ".address_size 64") == nullptr) {
        snprintf(static_cast<char*>(values[0]), reinterpret_cast<size_t>(values[1]), "the stand-in's log");
        return InvalidPtx;
    }
    modules.insert(*module = new Module{current.back(), text});
    return Success;
}

int cuModuleGetFunction(Kernel** kernel, Module* module, const char* name) {
    const Call call(__func__);
    require(modules.contains(module) && module->context == current.back(),
            "a module is live, and of the current context");
    const size_t start = module->text.find(".entry " + std::string(name) + "(");
    if (start == std::string::npos) {
        return NotFound;
    }
    const std::string head = module->text.substr(start, module->text.find(')', start) - start);
    *kernel = &(module->kernels[name] = {module, 0});
    for (size_t at = head.find(".param"); at != std::string::npos; at = head.find(".param", at + 1)) {
        require(head.compare(at, 11, ".param .u64") == 0, "each parameter is a word");
        ++(*kernel)->parameters;
    }
    return Success;
}

int cuModuleUnload(Module* module) {
    const Call call(__func__);
    require(modules.erase(module) == 1 && module->context == current.back(),
            "a module is live, and of the current context");
    require(module->users.empty(), "a module is unloaded after its work is done");
    delete module;
    return Success;
}

int cuLaunchKernel(Kernel* kernel, unsigned blocksX, unsigned blocksY, unsigned blocksZ, unsigned threadsX,
                   unsigned threadsY, unsigned threadsZ, unsigned sharedBytes, Stream* stream, char*** arguments,
                   void** extra) {
    const Call call(__func__);
    require(modules.contains(kernel->module) && kernel->module->context == current.back(),
            "a kernel is live, and of the current context");
    require(blocksX >= 1 && blocksX <= INT32_MAX && blocksY >= 1 && blocksY <= 65535 && blocksZ >= 1 &&
                blocksZ <= 65535,
            "the grid is within the limits");
    require(threadsX * threadsY * threadsZ == 256 && sharedBytes == 0, "a block is as the kernels assume");
    require(extra == nullptr && 8 * kernel->parameters <= 4096, "the arguments are given once, in at most 4 KiB");
    use(*arguments[0], 32, stream);
    for (size_t position = 1; position < kernel->parameters; ++position) {
        if (allocationAt(*arguments[position]) != nullptr) {
            use(*arguments[position], 1, stream);
        }
    }
    kernel->module->users.insert(stream);
    hasLaunchFailed = fails(__func__);
    return hasLaunchFailed ? LaunchFailed : Success;
}
}
