#include "runtime/gpu/programs.h"

#include "runtime/objects.h"

namespace arrayc::runtime {

Program* programOf(Program*& list, const arrayc_rt_module& module) {
    if (Program* known = find(list, [&](const Program& each) { return each.module == &module; })) {
        return known;
    }
    auto* program = create<Program>(&module);
    if (program == nullptr || program->kernels == nullptr) {
        free(program);
        return nullptr;
    }
    push(list, program);
    return program;
}

} // namespace arrayc::runtime
