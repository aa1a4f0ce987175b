#include "ir/walk.h"
#include "passes/passes.h"

namespace arrayc::passes {

using namespace ir;

void materialize(Function& function) {
    rewrite(function, Function::body, [&](Builder& builder, OpId id) -> std::optional<Values> {
        const Op& build = function[id];
        if (build.code != Opcode::Build) {
            return std::nullopt;
        }
        const ValueId array = builder.allocate(function.elementOf(build.result()), build.operands, build.text);
        builder.forEach(build.operands, [&](const Values& indices) {
            Mapping mapping;
            mapping.set(function[build.body()].parameters, indices);
            builder.store(array, indices, cloneBody(builder, build.body(), mapping).front());
        });
        return Values{array};
    });
}

} // namespace arrayc::passes
