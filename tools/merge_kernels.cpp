// Writes the source of the kernels that `arrayc_merge` runs on a GPU: merge_kernels cuda|opencl OUTPUT
//
// They come from the compiler's own code generators, so that the two devices have the same ones.

#include "codegen/kernels.h"
#include "gpu/nest.h"
#include "lower/lower.h"

#include <fmt/os.h>

namespace {

using namespace arrayc;
using namespace arrayc::ir;

/// By the number of the operator in the C interface. A complex number has no order.
Values combine(Builder& builder, ValueId code, const Values& left, const Values& right) {
    const auto is = [&](int64_t number) { return builder.equal(code, builder.index(number)); };
    if (left.size() == 2) {
        const ValueId real = builder.subtract(builder.multiply(left[0], right[0]), builder.multiply(left[1], right[1]));
        const ValueId imaginary = builder.add(builder.multiply(left[0], right[1]), builder.multiply(left[1], right[0]));
        return {builder.select(is(0), builder.add(left[0], right[0]), real),
                builder.select(is(0), builder.add(left[1], right[1]), imaginary)};
    }
    const bool isTruth = builder.function.elementOf(left[0]) == Element::Bool;
    const ValueId least = builder.min(left[0], right[0]);
    const ValueId most = builder.max(left[0], right[0]);
    const ValueId sum = isTruth ? most : builder.add(left[0], right[0]);
    const ValueId product = isTruth ? least : builder.multiply(left[0], right[0]);
    return {builder.select(is(0), sum, builder.select(is(1), product, builder.select(is(2), least, most)))};
}

/// It takes the operator, the number of elements, the number of threads, the target and the source.
gpu::Kernel makeKernel(Element element) {
    gpu::Kernel kernel = {.parameters = "ssswr"};
    Function& function = kernel.function;
    function.signature.name = "merge_" + std::string(nameOf(element));
    Builder builder(function, Function::body);
    const auto word = [&] { return function.addParameter(Function::body, Type::scalar(Element::I64)); };
    const auto array = [&] {
        const ValueId pointer = function.addParameter(Function::body, Type::scalar(Element::Pointer));
        return builder.produce({.code = Opcode::View, .operands = {builder.index(0), pointer}, .role = Role::Inout},
                               Type::array(partOf(element), 1));
    };
    const auto [block, thread, code, count, threads, target, source] =
        std::array{word(), word(), word(), word(), word(), array(), array()};
    const ValueId first = builder.add(builder.multiply(block, builder.index(gpu::threadsInBlock)), thread);
    const int64_t parts = isComplex(element) ? 2 : 1;
    gpu::forEachOf(builder, gpu::strideBelow(builder, first, count, threads), [&](ValueId position) {
        const auto placeOf = [&](int64_t part) {
            return builder.add(builder.multiply(position, builder.index(parts)), builder.index(part));
        };
        Values left;
        Values right;
        for (int64_t part = 0; part < parts; ++part) {
            left.push_back(builder.load(target, {placeOf(part)}));
            right.push_back(builder.load(source, {placeOf(part)}));
        }
        for (int64_t part = 0; const ValueId value : combine(builder, code, left, right)) {
            builder.store(target, {placeOf(part++)}, value);
        }
    });
    lower::flatten(function);
    return kernel;
}

} // namespace

int main(int count, char** arguments) {
    if (count != 3) {
        fmt::print(stderr, "usage: merge_kernels cuda|opencl OUTPUT\n");
        return 2;
    }
    std::vector<gpu::Kernel> kernels;
    for (int element = 0; element <= static_cast<int>(Element::C128); ++element) {
        kernels.push_back(makeKernel(static_cast<Element>(element)));
    }
    const std::string_view device = arguments[1];
    const codegen::DeviceCode code =
        codegen::generateKernels(kernels, device == "cuda" ? Device::Cuda : Device::OpenCl);
    std::string entries;
    for (const codegen::DeviceCode::Entry& kernel : code.kernels) {
        entries += fmt::format("    {{\"{}\", \"{}\", 0}},\n", kernel.name, kernel.parameters);
    }
    fmt::output_file(arguments[2])
        .print(R"(#include "runtime/gpu/abi.h"

static constexpr arrayc_rt_kernel kernels[] = {{
{1}}};

constinit const arrayc_rt_module arrayc_rt_{0}_merges = {{&arrayc_rt_{0}, R"code({2})code", {3}, kernels, nullptr}};
)",
               device, entries, code.text, kernels.size());
}
