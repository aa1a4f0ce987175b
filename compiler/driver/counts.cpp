#include "driver/counts.h"

#include "ir/walk.h"

#include <fmt/format.h>

namespace arrayc {

using namespace ir;

namespace {

int count(const Function& function, llvm::function_ref<bool(const Op&)> test) {
    int total = 0;
    walk(function, Function::body, [&](OpId op) { total += test(function[op]) ? 1 : 0; });
    return total;
}

/// Those that are in no other loop.
int countOutermost(const Function& function, RegionId region, llvm::function_ref<int(OpId)> inLoop) {
    int total = 0;
    for (const OpId op : function[region].ops) {
        for (const RegionId nested : function[op].regions) {
            total += isLoop(function[op].code) ? inLoop(op) : countOutermost(function, nested, inLoop);
        }
    }
    return total;
}

} // namespace

std::string describeCounts(const Function& optimized, const Function& lowered) {
    const auto checksIn = [&](OpId loop) {
        int checks = 0;
        walk(optimized, loop, [&](OpId op) { checks += optimized[op].code == Opcode::Check ? 1 : 0; });
        return checks;
    };
    int lanes = 1;
    walk(lowered, Function::body, [&](OpId op) {
        forEachUse(lowered, op, [&](ValueId value) { lanes = std::max<int>(lanes, lowered.typeOf(value).lanes); });
    });
    return fmt::format(
        "{} loops={} nests={} allocations={} checks={} inner_checks={} lanes={} threaded={} streamed={}\n",
        optimized.signature.name, count(optimized, [](const Op& op) { return isLoop(op.code); }),
        countOutermost(optimized, Function::body, [](OpId) { return 1; }),
        count(optimized, [](const Op& op) { return op.code == Opcode::Allocate; }),
        count(optimized, [](const Op& op) { return op.code == Opcode::Check && op.status != Status::Argument; }),
        countOutermost(optimized, Function::body, checksIn), lanes,
        count(lowered,
              [](const Op& op) {
                  return op.code == Opcode::Parallel || (op.code == Opcode::DeviceCall && op.text == "launch");
              }),
        count(lowered, [](const Op& op) { return op.streamed; }));
}

} // namespace arrayc
