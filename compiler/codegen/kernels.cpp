#include "codegen/kernels.h"

#include "ir/walk.h"

namespace arrayc::codegen {

int64_t DeviceCode::addFailure(const ir::Op& check) {
    const std::pair failure = {check.status, check.text};
    const int64_t position = std::ranges::find(failures, failure) - failures.begin();
    if (position == std::ssize(failures)) {
        failures.push_back(failure);
    }
    return position * bytesOfFailure;
}

DeviceCode generateKernels(const std::vector<gpu::Kernel>& kernels, Device device) {
    DeviceCode code = {device};
    for (const gpu::Kernel& kernel : kernels) {
        const bool mayFail = std::ranges::any_of(kernel.function[ir::Function::body].ops, [&](ir::OpId op) {
            return contains(kernel.function, op, ir::Opcode::Check);
        });
        code.kernels.push_back({symbolOf(kernel), kernel.parameters, mayFail});
    }
    if (device != Device::Cpu) {
        code.text = device == Device::Cuda ? writePtx(kernels, code) : writeOpenCl(kernels, code);
    }
    return code;
}

std::string symbolOf(const gpu::Kernel& kernel) {
    return "arr_" + kernel.function.signature.name;
}

} // namespace arrayc::codegen
