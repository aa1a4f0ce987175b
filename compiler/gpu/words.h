#pragma once

// Scalars pass between the host, the runtime and kernels in the low bytes of an `i64`.

#include "ir/builder.h"

namespace arrayc::gpu {

inline ir::ValueId toWord(ir::Builder& builder, ir::ValueId value) {
    const ir::Element element = builder.function.elementOf(value);
    return builder.convert(isFloat(element) ? builder.bitcast(value, ir::integerOf(bytesOf(element), false)) : value,
                           ir::Element::I64);
}

inline ir::ValueId fromWord(ir::Builder& builder, ir::ValueId word, ir::Element element) {
    return isFloat(element) ? builder.bitcast(builder.convert(word, ir::integerOf(bytesOf(element), false)), element)
                            : builder.convert(word, element);
}

} // namespace arrayc::gpu
