#include "check/chunks.h"

namespace arrayc::check {

using ir::Opcode;
using ir::ValueId;

namespace {

/// A few microseconds of simple work.
constexpr int64_t shortestChunk = 8192;
/// Enough to balance 32 threads, and few enough that their results fit on the stack.
constexpr int64_t mostChunks = 128;

} // namespace

Chunks::Chunks(ir::Builder& builder, ValueId length)
    : builder(builder), length(length),
      size(builder.max(builder.groups(length, builder.index(mostChunks)), builder.index(shortestChunk))),
      chunks(builder.groups(length, size)) {}

bool Chunks::isShort(const ir::Function& function, ValueId length) {
    return function.integerOf(length).value_or(INT64_MAX) <= shortestChunk;
}

ValueId Chunks::lengthOf(ValueId chunk) const {
    return builder.min(builder.subtract(length, builder.exactly(Opcode::Multiply, chunk, size)), size);
}

ValueId Chunks::positionOf(ValueId chunk, ValueId index) const {
    return builder.exactly(Opcode::Add, builder.exactly(Opcode::Multiply, chunk, size), index);
}

ValueId Chunks::allocate(ir::Element element) const {
    return builder.allocate(element, {builder.index(mostChunks)});
}

} // namespace arrayc::check
