#include "ir/walk.h"
#include "lower/lower.h"

namespace arrayc::lower {

using namespace ir;

namespace {

/// A caller may have a stack of only 64 KiB, of which a sort can take 24.
constexpr int64_t mostStackBytes = 24576;
/// So that no one array takes the room of several tiles.
constexpr int64_t largestStackArray = 4096;

/// The export has a frame, and so has each task. Only frames that are nested in each other are on one stack at once.
struct Frame {
    std::vector<OpId> allocations;
    std::vector<Frame> tasks;
    /// Of the arrays that have their place in it.
    int64_t bytes = 0;
};

int64_t bytesWithDeepestTask(const Frame& frame) {
    int64_t deepest = 0;
    for (const Frame& task : frame.tasks) {
        deepest = std::max(deepest, bytesWithDeepestTask(task));
    }
    return frame.bytes + deepest;
}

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

    void run() {
        Frame frame;
        collect(Function::body, frame);
        // On the stack these arrays become registers, as a product's tile must, so they have the first claim.
        place(frame, 0, [&](ValueId array) { return !needingMemory.contains(array); });
        place(frame, 0, [&](ValueId array) { return needingMemory.contains(array); });
    }

private:
    [[nodiscard]] bool isAtFixedPlace(const Op& op) const {
        if (op.code != Opcode::Read && op.code != Opcode::Write) {
            return false;
        }
        const ValueId offset = op.operands[1];
        const ValueId stride = op.operands[2];
        const ValueId mask = op.operands[3];
        return function.isConstant(offset) && function.isConstant(stride) && function.isConstant(mask);
    }

    void collect(RegionId region, Frame& frame) const {
        for (const OpId id : function[region].ops) {
            const Op& op = function[id];
            if (op.code == Opcode::Allocate && !escaping.contains(op.result())) {
                frame.allocations.push_back(id);
            }
            for (const RegionId nested : op.regions) {
                collect(nested, op.code == Opcode::Parallel ? frame.tasks.emplace_back() : frame);
            }
        }
    }

    /// Puts the chosen arrays on the stack while there is room, those of tasks first. The frames around this one
    /// take `outerBytes`.
    void place(Frame& frame, int64_t outerBytes, llvm::function_ref<bool(ValueId)> isChosen) {
        for (Frame& task : frame.tasks) {
            place(task, outerBytes + frame.bytes, isChosen);
        }
        int64_t room = mostStackBytes - outerBytes - bytesWithDeepestTask(frame);
        for (const OpId id : frame.allocations) {
            Op& op = function[id];
            const int64_t size =
                std::min(function.constantSizeOf(op.operands).value_or(INT64_MAX), largestStackArray + 1);
            const int64_t bytes = size * bytesOf(function.elementOf(op.result()));
            const int64_t padded = bytes + std::min<int64_t>(bytes, stackArrayAlignment);
            if (isChosen(op.result()) && bytes <= largestStackArray && padded <= room) {
                op.onStack = true;
                frame.bytes += padded;
                room -= padded;
            }
        }
    }

    Function& function;
    ValueSet escaping;
    ValueSet needingMemory;
};

} // namespace

void placeOnStack(Function& function) {
    StackPlanner(function).run();
}

} // namespace arrayc::lower
