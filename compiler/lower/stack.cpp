#include "ir/walk.h"
#include "lower/lower.h"

#include <llvm/ADT/STLExtras.h>

namespace arrayc::lower {

using namespace ir;

namespace {

// A caller may have a stack of only 64 KiB, of which a sort can take 24.
constexpr int64_t largestStackArray = 4096;
constexpr int64_t mostStackBytes = 24576;

/// The export has a frame, and so has each task. Only tasks that are nested in each other are on one stack at once.
struct Frame {
    /// On the stack these arrays become registers, as a product's tile must, so they go there first.
    std::vector<OpId> forRegisters;
    std::vector<OpId> others;
    std::vector<RegionId> tasks;
};

class StackPlanner {
public:
    explicit StackPlanner(Function& function) : function(function) {
        walk(function, Function::body, [&](OpId id) {
            const Op& op = function[id];
            if (op.code == Opcode::Detach) {
                escaping.insert(op.operands[0]);
            } else if (op.code == Opcode::Launch) {
                escaping.insert(op.operands.begin(), op.operands.end());
            }
            if (!isAtFixedPlace(op)) {
                needingMemory.insert(op.operands.begin(), op.operands.end());
            }
        });
    }

    /// Gives the most bytes that the arrays of this frame and of its tasks take at once.
    int64_t fill(RegionId body) {
        Frame frame;
        collect(body, frame);
        int64_t taken = 0;
        for (const RegionId task : frame.tasks) {
            taken = std::max(taken, fill(task));
        }
        for (const OpId id : llvm::concat<OpId>(frame.forRegisters, frame.others)) {
            Op& op = function[id];
            const int64_t size =
                std::min(function.constantSizeOf(op.operands).value_or(INT64_MAX), largestStackArray + 1);
            const int64_t bytes = size * bytesOf(function.elementOf(op.result()));
            op.onStack = bytes <= largestStackArray && taken + bytes <= mostStackBytes;
            taken += op.onStack ? bytes : 0;
        }
        return taken;
    }

private:
    /// Whether it reads or writes with a constant position, stride and mask.
    [[nodiscard]] bool isAtFixedPlace(const Op& op) const {
        return (op.code == Opcode::Read || op.code == Opcode::Write) &&
               std::ranges::all_of(std::span(op.operands).subspan(1, 3),
                                   [&](ValueId operand) { return function.isConstant(operand); });
    }

    void collect(RegionId region, Frame& frame) const {
        for (const OpId id : function[region].ops) {
            const Op& op = function[id];
            if (op.code == Opcode::Parallel) {
                frame.tasks.push_back(op.body());
                continue;
            }
            if (op.code == Opcode::Allocate && !escaping.contains(op.result())) {
                (needingMemory.contains(op.result()) ? frame.others : frame.forRegisters).push_back(id);
            }
            for (const RegionId nested : op.regions) {
                collect(nested, frame);
            }
        }
    }

    Function& function;
    ValueSet escaping;
    ValueSet needingMemory;
};

} // namespace

void placeOnStack(Function& function) {
    StackPlanner(function).fill(Function::body);
}

} // namespace arrayc::lower
