#pragma once

#include "runtime/gpu/gpu.h"

namespace arrayc::runtime {

/// Where the elements of an array with strides lie in its span. What is between them belongs to others.
struct Layout {
    /// The parts of complex numbers are one more.
    static constexpr size_t mostAxes = ARRAYC_MAX_RANK + 1;

    int64_t elementBytes = 0;
    int64_t rank = 0;
    std::array<std::array<int64_t, 2>, mostAxes> extentsAndStrides = {};
};

class Buffer {
public:
    /// Whose memory one of the copies is.
    enum class Home : uint8_t { None, Host, Device };

    /// `frame` tracks the host's scratch memory.
    Buffer(Gpu& gpu, void** frame, int64_t bytes) : gpu(gpu), frame(frame), bytes(bytes) {}

    /// Lets the caller's memory be one of the copies. Unless `isDefined`, nothing is read from it.
    void borrow(Home where, std::byte* address, int64_t before, const int64_t* described, bool isDefined);
    [[nodiscard]] bool overlaps(const Buffer& other) const;
    /// Fails if the caller's memory is not on the device, where it should be. Only the first call asks the driver.
    int checkDevice();
    /// Moves an input into memory of its own.
    int leaveHome();
    /// Brings the caller's memory up to date.
    int returnHome();
    void close();

    /// These two give where the element with the indices 0 is.
    int onHost(bool writes, std::byte*& address);
    int onDevice(bool writes, std::byte*& address);
    int get(int64_t offset, int64_t length, void* element);
    int put(int64_t offset, int64_t length, const void* element);

    Home home = Home::None;
    bool isWritten = false;
    Buffer* next = nullptr;

private:
    /// A context must skip its work after an earlier call has failed.
    int checkBeforeWriting();
    int download();
    int upload();
    int getFromDevice(int64_t offset, int64_t length, void* element);
    int putOnDevice(int64_t offset, int64_t length, const void* element);
    /// The bytes of the device's copy, in scratch memory of the host.
    int fetchSpan(std::byte*& span);
    void copyElements(std::byte* target, const std::byte* source, int64_t axis) const;

    Gpu& gpu;
    void** frame;
    int64_t bytes;
    int64_t below = 0;
    Layout layout;
    /// The starts of the spans.
    std::byte* host = nullptr;
    std::byte* device = nullptr;
    /// Neither is, until something has been written.
    bool hostIsCurrent = false;
    bool deviceIsCurrent = false;
    bool isChecked = false;
};

} // namespace arrayc::runtime
