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
        const ValueId array = builder.allocate(function.elementOf(build.result()), build.operands, build.plan.stage());
        builder.last().plan.hold = build.plan.hold;
        Values indices;
        for (const ValueId extent : build.operands) {
            Op& loop = function[builder.openLoop(Opcode::Loop, extent, Order::Independent)];
            loop.plan.hold = build.plan.hold;
            if (indices.size() < build.plan.labels.size()) {
                loop.plan.labels = {build.plan.labels[indices.size()]};
            }
            indices.push_back(function.indexOf(loop));
            builder.region = loop.body();
        }
        Mapping mapping;
        mapping.set(function[build.body()].parameters, indices);
        builder.store(array, indices, cloneBody(builder, build.body(), mapping).front());
        return Values{array};
    });
}

} // namespace arrayc::passes
