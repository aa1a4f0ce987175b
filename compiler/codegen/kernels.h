#pragma once

// Kernels as text for a driver.
//
// Before its own arguments, each kernel takes three: the *report*, four words on the device; the number of the launch,
// which is not 0; and the host's address of the table of failures. The first check that fails writes into the report
// that number, the address of its failure, and its two numbers. Kernels of later launches then do nothing, since they
// rely on the checks before them. In OpenCL each array is a buffer and an offset in bytes.

#include "gpu/gpu.h"
#include "ir/device.h"

namespace arrayc::codegen {

/// The size of an `arrayc_rt_failure`.
constexpr int64_t bytesOfFailure = 16;

struct DeviceCode {
    struct Entry {
        std::string name;
        /// As in `gpu::Kernel`.
        std::string parameters;
        bool mayFail = false;
    };

    Device device{};
    /// PTX, or OpenCL C.
    std::string text;
    std::vector<Entry> kernels;
    std::vector<std::pair<ir::Status, std::string>> failures;

    /// Gives where the failure of a `Check` lies in the table, in bytes.
    int64_t addFailure(const ir::Op& check);
};

DeviceCode generateKernels(const std::vector<gpu::Kernel>& kernels, Device device);

std::string writePtx(const std::vector<gpu::Kernel>& kernels, DeviceCode& code);
std::string writeOpenCl(const std::vector<gpu::Kernel>& kernels, DeviceCode& code);

/// With a prefix, so that no export gives a kernel a name that the driver has taken.
std::string symbolOf(const gpu::Kernel& kernel);

} // namespace arrayc::codegen
