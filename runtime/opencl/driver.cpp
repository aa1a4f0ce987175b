#include "runtime/objects.h"
#include "runtime/opencl/device.h"

#include <algorithm>
#include <span>

namespace arrayc::runtime::opencl {

constinit Functions api = {};

int check(Result result, const char* action) {
    const bool lacksMemory = result == allocationFailure || result == outOfHostMemory || result == invalidBufferSize;
    return result == 0 ? ARRAYC_OK
                       : fail(lacksMemory ? ARRAYC_ERROR_MEMORY : ARRAYC_ERROR_DEVICE, "OpenCL cannot %s (error %d)",
                              action, result);
}

namespace {

constexpr uint32_t mostPlatforms = 16;

constinit int deviceCount = 0;
constinit std::array<Device, mostDevices> devices;
constinit DefaultGpu defaultGpu;

void addDevices(Handle platform, bool wantsGpus) {
    std::array<Handle, mostDevices> found = {};
    uint32_t count = 0;
    api.getDevices(platform, allTypes, found.size(), found.data(), &count);
    for (Handle id : std::span(found).first(std::min<size_t>(count, found.size()))) {
        uint64_t type = 0;
        api.getDeviceInfo(id, deviceType, sizeof type, &type, nullptr);
        if (((type & gpuType) != 0) == wantsGpus && deviceCount < mostDevices) {
            devices[deviceCount++].id = id;
        }
    }
}

/// GPUs come first.
int start(VendorLibrary& library) {
    api.findIn(library);
    if (const int status = library.checkFunctions()) {
        return status;
    }
    std::array<Handle, mostPlatforms> platforms = {};
    uint32_t count = 0;
    api.getPlatforms(platforms.size(), platforms.data(), &count);
    for (const bool wantsGpus : {true, false}) {
        for (Handle platform : std::span(platforms).first(std::min(count, mostPlatforms))) {
            addDevices(platform, wantsGpus);
        }
    }
    return deviceCount > 0
               ? ARRAYC_OK
               : fail(ARRAYC_ERROR_DEVICE, "OpenCL has found no device: a GPU's driver, or PoCL, must be installed");
}

constinit VendorLibrary library("libOpenCL.so.1", "OpenCL", start);

class Queue final : public Gpu {
public:
    Queue(Device& device, Handle queue) : Gpu(arrayc_rt_opencl_merges), device(device), queue(queue) {}

    int allocate(int64_t bytes, std::byte*& array) override { return device.allocate(bytes, array); }
    void release(std::byte* array) override { device.release(array); }

    int checkRange(const std::byte* start, int64_t bytes) override {
        return device.locate(start, bytes).buffer != nullptr ? ARRAYC_OK : failForRange(start, bytes);
    }

    int upload(std::byte* target, const void* source, int64_t bytes) override {
        const Place place = device.locate(target, bytes);
        const int status =
            check(api.writeBuffer(queue, place.buffer, blocking, place.offset, bytes, source, 0, nullptr, nullptr),
                  "copy to the device");
        return status != ARRAYC_OK ? status : wait();
    }

    int download(void* target, const std::byte* source, int64_t bytes) override {
        const Place place = device.locate(source, bytes);
        return check(api.readBuffer(queue, place.buffer, blocking, place.offset, bytes, target, 0, nullptr, nullptr),
                     "copy from the device");
    }

    int copy(std::byte* target, const std::byte* source, int64_t bytes) override {
        const Place from = device.locate(source, bytes);
        const Place to = device.locate(target, bytes);
        return check(api.copyBuffer(queue, from.buffer, to.buffer, from.offset, to.offset, bytes, 0, nullptr, nullptr),
                     "copy on the device");
    }

    int launch(const arrayc_rt_module& module, int64_t kernel, int64_t blocks, Arguments& arguments) override {
        return device.launch(queue, module, kernel, blocks, arguments);
    }

    void close() override {
        Gpu::close();
        api.releaseQueue(queue);
    }

private:
    int wait() override { return check(api.finish(queue), "finish its work"); }

    Device& device;
    Handle queue;
};

int countDevices(int& count) {
    const int status = library.load();
    count = status == ARRAYC_OK ? deviceCount : 0;
    return status;
}

int describe(arrayc_device& device) {
    return check(api.getDeviceInfo(devices[device.index].id, deviceName, sizeof device.name, device.name, nullptr),
                 "name a device");
}

int open(int index, void* const* /*stream*/, Backend*& backend) {
    if (const int status = library.load()) {
        return status;
    }
    if (index < 0 || index >= deviceCount) {
        return fail(ARRAYC_ERROR_DEVICE, "there is no OpenCL device %d: the drivers have found %d", index, deviceCount);
    }
    Handle queue = nullptr;
    if (const int status = devices[index].createQueue(queue)) {
        return status;
    }
    backend = create<Queue>(devices[index], queue);
    if (backend == nullptr) {
        api.releaseQueue(queue);
        return failForMemory();
    }
    return ARRAYC_OK;
}

void shutDown() {
    if (deviceCount > 0 && library.load() == ARRAYC_OK) {
        defaultGpu.close();
        std::ranges::for_each(devices, &Device::close);
    }
}

constexpr GpuDriver driver = {{ARRAYC_DEVICE_OPENCL, countDevices, describe, open, shutDown}, &defaultGpu};

/// Before the constructors of the program, which may call an export.
[[gnu::constructor(101)]] void announce() {
    registerDriver(driver);
}

} // namespace
} // namespace arrayc::runtime::opencl

constinit const arrayc_rt_runner arrayc_rt_opencl = {ARRAYC_DEVICE_OPENCL, arrayc::runtime::runInContext};
