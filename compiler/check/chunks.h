#pragma once

#include "ir/builder.h"

namespace arrayc::check {

/// A long axis, cut into pieces for threads. The cuts depend on the length alone, so the results do too.
class Chunks {
public:
    Chunks(ir::Builder& builder, ir::ValueId length);

    /// Whether an axis of this length is one chunk for certain.
    static bool isShort(const ir::Function& function, ir::ValueId length);

    [[nodiscard]] ir::ValueId count() const { return chunks; }
    [[nodiscard]] ir::ValueId lengthOf(ir::ValueId chunk) const;
    /// Where on the axis the chunk's element `index` is.
    [[nodiscard]] ir::ValueId positionOf(ir::ValueId chunk, ir::ValueId index) const;
    /// An array with room for an element for each chunk.
    [[nodiscard]] ir::ValueId allocate(ir::Element element) const;

private:
    ir::Builder& builder;
    ir::ValueId length;
    ir::ValueId size;
    ir::ValueId chunks;
};

} // namespace arrayc::check
