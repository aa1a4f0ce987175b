#include "gpu/limits.h"

#include "gpu/gpu.h"
#include "schedule/bounds.h"

namespace arrayc::gpu {

using namespace ir;

bool isForHost(const Op& op) {
    return op.code == Opcode::Extern || op.code == Opcode::Print || op.code == Opcode::Trace || sorts(op.code);
}

int64_t countArrays(const Function& function, OpId loop) {
    int64_t count = 2 * std::ssize(function[loop].results);
    walk(function, loop, [&](OpId id) { count += function[id].code == Opcode::Allocate ? 1 : 0; });
    return count + std::ranges::count_if(freeValues(function, loop),
                                         [&](ValueId value) { return function.typeOf(value).isArray; });
}

std::string whyNoKernel(Function& function, OpId loop) {
    std::string reason;
    contains(function, loop, [&](const Op& op) {
        reason = op.code == Opcode::Extern ? "it calls an extern function"
                 : sorts(op.code)          ? "it sorts"
                 : isForHost(op)           ? "it prints"
                                           : "";
        return !reason.empty();
    });
    if (!reason.empty()) {
        return reason;
    }
    if (countArrays(function, loop) > mostArrays) {
        return "it uses more arrays than a kernel can be given";
    }
    // The bounds are appended to a region that nothing holds.
    Builder aside(function, function.addRegion());
    const auto isUnbounded = [&](const Op& op) {
        const auto lacksBound = [&](ValueId extent) { return !schedule::mostInAnyIteration(aside, loop, extent); };
        return op.code == Opcode::Detach || op.code == Opcode::View ||
               (op.code == Opcode::Allocate && std::ranges::any_of(op.operands, lacksBound));
    };
    return contains(function, loop, isUnbounded) ? "it makes an array whose size has no bound before the loop" : "";
}

} // namespace arrayc::gpu
