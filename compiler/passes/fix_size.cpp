#include "ir/walk.h"
#include "passes/passes.h"

#include <fmt/format.h>

#include <algorithm>

namespace arrayc::passes {

using namespace ir;

bool fixSize(Function& function, std::string_view name, int64_t value) {
    const std::vector<Slot>& slots = function.signature.slots;
    const auto slot = std::ranges::find_if(
        slots, [&](const Slot& each) { return each.role == Slot::Role::Size && each.name == name; });
    if (slot == slots.end()) {
        return false;
    }
    const ValueId given = function[Function::body].parameters[slot - slots.begin()];
    Builder builder(function, Function::body, function.signature.span);
    Mapping fixed;
    fixed.set(given, builder.index(value));
    walk(function, Function::body, [&](OpId id) {
        if (function[id].code == Opcode::Size && function[id].operands[0] == given) {
            fixed.set(function[id].result(), builder.index(value));
        }
    });
    substitute(function, Function::body, fixed);
    builder.insertAt(0, [&] {
        builder.check(
            builder.equal(given, builder.index(value)), Status::Argument,
            fmt::format("{}: the size '{}' is %d, but it was fixed at {} by -D", function.signature.name, name, value),
            {given});
    });
    return true;
}

} // namespace arrayc::passes
