#include "run/array.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/Support/MathExtras.h>

namespace arrayc::run {
namespace {

/// It suits any `@align`.
constexpr uint64_t alignment = 4096;
/// Less than the address space, so that the allocator's own sums cannot wrap.
constexpr uint64_t mostBytes = uint64_t{1} << 46;

} // namespace

Array::Array(ir::Element element, Shape shape) : element(element), shape(std::move(shape)) {
    const uint64_t count = bytesOf(element, this->shape);
    memory = count <= mostBytes ? llvm::WritableMemoryBuffer::getNewUninitMemBuffer(count, "", llvm::Align(alignment))
                                : nullptr;
    if (memory == nullptr) {
        throw Failure{fmt::format("there is no memory for an array of {}", describe(element, this->shape))};
    }
    std::ranges::fill(bytes(), 0);
}

size_t Array::size() const {
    return bytesOf(ir::Element::U8, shape);
}

Array Array::withReversedAxes() const {
    Array reversed(element, Shape(shape.rbegin(), shape.rend()));
    for (size_t position = 0, count = size(); position < count; ++position) {
        size_t other = 0;
        for (size_t rest = position; const int64_t extent : reversed.shape) {
            other = other * extent + rest % extent;
            rest /= extent;
        }
        std::copy_n(at(position), ir::bytesOf(element), reversed.at(other));
    }
    return reversed;
}

std::string describe(ir::Element element, const Shape& shape) {
    return shape.empty() ? std::string(ir::nameOf(element))
                         : fmt::format("{}[{}]", ir::nameOf(element), fmt::join(shape, ", "));
}

uint64_t bytesOf(ir::Element element, const Shape& shape) {
    uint64_t count = ir::bytesOf(element);
    for (const int64_t extent : shape) {
        count = llvm::SaturatingMultiply<uint64_t>(count, extent);
    }
    return count;
}

} // namespace arrayc::run
