#include "lower/lanes.h"

#include "ir/loops.h"
#include "lower/streaming.h"
#include "schedule/schedule.h"

#include <algorithm>
#include <bit>

namespace arrayc::lower {

using namespace ir;
using analysis::Variation;

namespace {

// A step of the main loop takes several registers' worth of lanes, which gives the core independent chains of
// instructions. On Zen 3, Black-Scholes takes 7.0, 5.2 and 4.5 ms with one, two and four. A short body overlaps with
// its next step anyway, and was a fifth slower with four. The upper limits keep the code within the instruction cache.
constexpr int leastBodyOfFour = 24;
constexpr int largestBodyOfFour = 400;
constexpr int largestBodyOfTwo = 1000;
/// With this many accesses whose lanes lie apart, more lanes only need more addresses, and masks gain nothing.
constexpr int manySpreadAccesses = 8;
/// A sum over a window has one chain for each register of lanes. On Zen 3 a FIR filter takes 8.8, 6.3 and 4.9 ms with
/// a quarter of this, a half, and all of it.
constexpr int bytesOfWindowSums = 256;
constexpr size_t largestWindowBody = 16;

/// With this many operations for each one of its longest chain, a body keeps the core busy by itself, and more
/// registers of lanes only spill. On Zen 3 a lattice-Boltzmann step takes 21, 24 and 28 ms with one, two and four.
constexpr int leastWidthOfOne = 3;

/// How many varying operations the longest chain in a body without inner loops has.
int longestChainOf(const Function& function, const Op& loop, const Variation& variation) {
    std::unordered_map<ValueId, int> lengths;
    int longest = 0;
    walk(function, loop.body(), [&](OpId id) {
        const Op& op = function[id];
        int length = 0;
        for (const ValueId operand : op.operands) {
            length = std::max(length, lengths[operand]);
        }
        for (const ValueId result : op.results) {
            lengths[result] = length + (variation[result] == Variation::Kind::Varying ? 1 : 0);
            longest = std::max(longest, lengths[result]);
        }
    });
    return longest;
}

/// `size` counts the varying operations of the body, and `widest` is the size of their largest element.
int registersWorthFilling(const Function& function, OpId id, const Variation& variation, int size, int widest) {
    const Op& loop = function[id];
    const bool carries = !loop.results.empty() || holdsLoop(function, id);
    const bool waits = contains(function, id, [&](const Op& op) {
        return op.code == Opcode::If ||
               (op.code == Opcode::Read && variation[op.operands[1]] == Variation::Kind::Varying);
    });
    const bool isBusy = !carries && !waits && size >= 2 * leastBodyOfFour &&
                        size >= leastWidthOfOne * longestChainOf(function, loop, variation);
    if (isBusy || size > largestBodyOfTwo) {
        return 1;
    }
    return (carries || size >= leastBodyOfFour) && widest > 1 && size <= largestBodyOfFour ? 4 : 2;
}

/// If the loop is mostly one short reduction over a window that slides with it, the size of the total. Else 0.
int bytesOfWindowTotal(const Function& function, OpId id, const Variation& lanes) {
    std::vector<OpId> innermost;
    walk(function, function[id].body(), [&](OpId inner) {
        if (isLoop(function[inner].code) && function[inner].plan.purpose.empty() && !holdsLoop(function, inner)) {
            innermost.push_back(inner);
        }
    });
    if (innermost.size() != 1 || function[innermost[0]].results.size() != 1 ||
        sizeOf(function, innermost[0]) > largestWindowBody) {
        return 0;
    }
    const Variation along(function, innermost[0]);
    const bool slides = contains(function, innermost[0], [&](const Op& op) {
        return op.code == Opcode::Read && lanes.strideOf(op.operands[1]) == 1 &&
               std::abs(along.strideOf(op.operands[1]).value_or(0)) == 1;
    });
    return slides ? bytesOf(function.elementOf(function[innermost[0]].result())) : 0;
}

} // namespace

Lanes chooseLanes(const Function& function, OpId id, const Variation& variation, Target target) {
    const Op& loop = function[id];
    Lanes lanes;
    int widest = 1;
    int size = 0;
    int spread = 0;
    // A store that a schedule streams must cover whole cache lines.
    int lanesOfLine = 1;
    walk(function, loop.body(), [&](OpId nested) {
        const Op& op = function[nested];
        const bool accesses = op.code == Opcode::Read || op.code == Opcode::Write;
        if (accesses && !(variation.isUniform(op.operands[0]) && variation.isUniform(op.operands[1]))) {
            widest = std::max(widest, bytesOf(function.elementOf(op.operands[0])));
            lanes.masksTail = lanes.masksTail && target.masksAccesses(bytesOf(function.elementOf(op.operands[0])));
        }
        if (accesses && variation[op.operands[1]] == Variation::Kind::Linear &&
            function.stridesOf(op.operands[0]).empty()) {
            spread += variation.strideOf(op.operands[1]).value_or(INT64_MAX) > longestDenseRun ? 1 : 0;
        }
        if (op.streaming == Streaming::Always && loop.results.empty()) {
            lanesOfLine =
                std::max(lanesOfLine, static_cast<int>(cacheLine) / bytesOf(function.elementOf(op.operands[0])));
        }
        if (!op.results.empty() && variation[op.result()] == Variation::Kind::Varying) {
            widest = std::max(widest, bytesOf(function.elementOf(op.result())));
            ++size;
        }
    });
    for (const ValueId result : loop.results) {
        widest = std::max(widest, bytesOf(function.elementOf(result)));
    }
    lanes.masksTail = lanes.masksTail && target.masksAccesses(8) && spread < manySpreadAccesses;
    lanes.narrow = target.vectorBytes() / widest;
    if (loop.plan.lanes > 0) {
        lanes.wide = std::max(loop.plan.lanes, lanesOfLine);
        lanes.narrow = std::min(lanes.narrow, lanes.wide);
        return lanes;
    }
    if (const int bytes = bytesOfWindowTotal(function, id, variation);
        bytes >= 4 && target.effort == Effort::Full && !function.isConstant(loop.operands[0])) {
        lanes.narrow = target.vectorBytes() / bytes;
        lanes.wide = std::max(bytesOfWindowSums / bytes, lanesOfLine);
        return lanes;
    }
    const int worthwhile = registersWorthFilling(function, id, variation, size, widest);
    const int registers = target.effort == Effort::Full && spread < manySpreadAccesses ? worthwhile : 1;
    const uint64_t most = contains(function, id, Opcode::Allocate) ? schedule::mostLanesWithArrays : UINT64_MAX;
    const uint64_t fitting = std::bit_floor<uint64_t>(function.integerOf(loop.operands[0]).value_or(INT64_MAX));
    lanes.wide = static_cast<int>(
        std::clamp<uint64_t>(std::min(fitting, most), lanes.narrow, uint64_t{1} * lanes.narrow * registers));
    lanes.wide = std::max(lanes.wide, lanesOfLine);
    return lanes;
}

} // namespace arrayc::lower
