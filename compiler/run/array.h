#pragma once

#include "ir/type.h"

#include <llvm/Support/MemoryBuffer.h>

#include <span>
#include <vector>

namespace arrayc::run {

/// Thrown for bad arguments. The text completes a sentence about the argument, or is one.
struct Failure {
    std::string text;
    std::string help;
};

using Shape = std::vector<int64_t>;

/// Dense, row-major, and in this machine's byte order. A scalar has no axes.
class Array {
public:
    /// The elements are 0.
    Array(ir::Element element, Shape shape);

    ir::Element element;
    /// The first extent may be lowered.
    Shape shape;

    [[nodiscard]] size_t size() const;
    [[nodiscard]] std::span<char> bytes() const { return {memory->getBufferStart(), size() * ir::bytesOf(element)}; }
    [[nodiscard]] char* at(size_t position) const { return memory->getBufferStart() + position * ir::bytesOf(element); }
    [[nodiscard]] Array withReversedAxes() const;

private:
    std::unique_ptr<llvm::WritableMemoryBuffer> memory;
};

/// `f32[2, 3]`, or `f32`.
std::string describe(ir::Element element, const Shape& shape);

/// How many bytes such an array has, or the largest `uint64_t`.
uint64_t bytesOf(ir::Element element, const Shape& shape);

} // namespace arrayc::run
