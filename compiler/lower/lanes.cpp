#include "lower/lanes.h"

#include "lower/streaming.h"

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
        if (accesses && !variation.isUniform(op.operands[1])) {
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
    const bool hasChains = size >= leastBodyOfFour || !loop.results.empty() ||
                           contains(function, id, [&](const Op& op) { return isLoop(op.code) && &op != &loop; });
    const int worthwhile = hasChains && widest > 1 && size <= largestBodyOfFour ? 4 : size <= largestBodyOfTwo ? 2 : 1;
    const int registers = target.effort == Effort::Full && spread < manySpreadAccesses ? worthwhile : 1;
    const uint64_t fitting = std::bit_floor<uint64_t>(function.integerOf(loop.operands[0]).value_or(INT64_MAX));
    lanes.wide = static_cast<int>(std::clamp<uint64_t>(fitting, lanes.narrow, uint64_t{1} * lanes.narrow * registers));
    lanes.wide = std::max(lanes.wide, lanesOfLine);
    return lanes;
}

} // namespace arrayc::lower
