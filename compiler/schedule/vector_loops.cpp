#include "analysis/cost.h"
#include "analysis/variation.h"
#include "schedule/legality.h"
#include "schedule/patterns.h"
#include "schedule/schedule.h"

#include <cmath>

namespace arrayc::schedule {

using namespace ir;
using analysis::Variation;

namespace {

/// The choice is made for 32-byte vectors, and holds for all sizes.
constexpr double lanes = 8;
/// For each lane of an access that is not contiguous: its address, the access, and moving the lane.
constexpr double scatteredLaneCost = 2;
/// The same where each lane takes a run of elements at a time.
constexpr double laneCostInRun = 0.5;
/// An access whose lanes are a few elements apart takes whole vectors and shuffles them.
constexpr double denseRunCost = 4;
/// Arrays in the lanes take as many times the memory, which is worth it only where inner loops gain less than this.
constexpr double leastGainOfInnerLoops = 2;
/// Folding the lanes of an accumulator.
constexpr double foldCost = 8;
/// Lanes wait for the slowest in a loop whose count varies.
constexpr double divergencePenalty = 2;
/// Of the counts 1, 2, 4, ... 512, which all have the same work, three fill no vector and three more no whole step.
constexpr double lanesOfDoubling = 2;
/// Operands are shared, so a search for what a count is made of may double with each level.
constexpr int deepestCount = 6;

bool scales(const Op& op) {
    return op.code == Opcode::Multiply || op.code == Opcode::FloorDivide || op.code == Opcode::ShiftLeft ||
           op.code == Opcode::ShiftRight;
}

class Chooser {
public:
    Chooser(Function& function, analysis::Scatters scatters) : function(function), scatters(std::move(scatters)) {
        walk(function, Function::body, [&](OpId id) {
            if (function[id].plan.vectorized || function[id].plan.parallel) {
                marked.insert(&function[id]);
            }
            if (function[id].plan.vectorized) {
                fixed.insert(id);
            }
            if (isLoop(function[id].code) && function[id].order == Order::Sequential) {
                addCounters(function[id]);
            }
            if (suitsSieve(function, id)) {
                sieved.insert(&function[id]);
            }
        });
    }

    /// Marks the best loops in the region, and gives its cost with them.
    double choose(RegionId region) {
        double total = 0;
        for (const OpId id : function[region].ops) {
            const Op& op = function[id];
            if (fixed.contains(id)) {
                total += costInLanes(id);
                continue;
            }
            double inner = 0;
            for (const RegionId nested : op.regions) {
                inner += choose(nested);
            }
            const double asItIs = costAround(op, inner);
            const bool isCandidate = canVectorize(id) && (!contains(function, id, Opcode::Allocate) ||
                                                          asItIs * leastGainOfInnerLoops > scalarCostOf(id));
            const double inLanes = isCandidate ? costInLanes(id) : asItIs;
            if (inLanes < asItIs) {
                walk(function, id, [&](OpId nested) { function[nested].plan.vectorized = nested == id; });
            }
            total += std::min(asItIs, inLanes);
        }
        return total;
    }

private:
    [[nodiscard]] double tripsOf(const Op& loop) const {
        return static_cast<double>(
            std::min(function.integerOf(loop.operands[0]).value_or(INT64_MAX), analysis::assumedTrips));
    }

    void addCounters(const Op& loop) {
        const Region& body = function[loop.body()];
        counters.insert(body.parameters[0]);
        for (size_t slot = 1; slot < body.parameters.size(); ++slot) {
            const Op* next = function.definitionOf(body.yields[slot - 1]);
            if (next != nullptr && scales(*next) && next->operands[0] == body.parameters[slot]) {
                scaled.insert(body.parameters[slot]);
            }
        }
    }

    /// Whether a count doubles or halves with each step of a loop around, as in the passes of a fast transform.
    [[nodiscard]] bool doubles(ValueId value, bool isExponent, int depth) const {
        const Op* op = function.definitionOf(value);
        if (op == nullptr || !isPure(op->code) || depth == deepestCount) {
            return scaled.contains(value) || (isExponent && counters.contains(value));
        }
        const bool raises = op->code == Opcode::ShiftLeft || op->code == Opcode::ShiftRight || op->code == Opcode::Call;
        return std::ranges::any_of(op->operands, [&](ValueId operand) {
            return doubles(operand, isExponent || (raises && operand == op->operands.back()), depth + 1);
        });
    }

    [[nodiscard]] double scalarCostOf(OpId id) const {
        const Op& op = function[id];
        double inner = 0;
        for (const RegionId region : op.regions) {
            for (const OpId nested : function[region].ops) {
                inner += scalarCostOf(nested);
            }
        }
        return costAround(op, inner);
    }

    /// Without lanes of its own, if its regions cost `inner`.
    [[nodiscard]] double costAround(const Op& op, double inner) const {
        return infoOf(op.code).cost + (isLoop(op.code) ? tripsOf(op) * (inner + 1) : inner);
    }

    [[nodiscard]] bool canVectorize(OpId id) const {
        const Op& loop = function[id];
        return loop.order == Order::Independent && !loop.plan.serial && loop.plan.unroll == 1 &&
               whyNotInLanes(function, id, scatters).empty() && !isShortGather(function, id) &&
               !wouldGatherForSieve(id) &&
               !contains(function, id, [&](const Op& op) { return &op != &loop && marked.contains(&op); });
    }

    /// With a range of its own in each lane, a loop inside would load lane by lane, where its sieve loads whole
    /// vectors.
    [[nodiscard]] bool wouldGatherForSieve(OpId id) const {
        return contains(function, id,
                        [&](const Op& op) { return sieved.contains(&op) && Variation(function, id).diverges(op); });
    }

    [[nodiscard]] double costInLanes(OpId id) const {
        const Op& loop = function[id];
        const double steps = std::ceil(tripsOf(loop) / (doubles(loop.operands[0], false, 0) ? lanesOfDoubling : lanes));
        return steps * (costOfStep(loop.body(), Variation(function, id)) + 1) +
               foldCost * static_cast<double>(loop.results.size());
    }

    [[nodiscard]] double costOfStep(RegionId region, const Variation& variation) const {
        double total = 0;
        for (const OpId id : function[region].ops) {
            const Op& op = function[id];
            double inner = 0;
            for (const RegionId nested : op.regions) {
                inner += costOfStep(nested, variation);
            }
            if (isLoop(op.code)) {
                inner -= savingOfRuns(id, variation);
                inner = (inner + 1) * tripsOf(op) * (variation.diverges(op) ? divergencePenalty : 1);
            }
            total += inner + infoOf(op.code).cost * instructionsOf(op, variation);
        }
        return total;
    }

    /// A long row that could be in the lanes itself is better read from start to end.
    [[nodiscard]] double savingOfRuns(OpId loop, const Variation& variation) const {
        if (runLengthOf(function, variation, loop) == 1 ||
            (canVectorize(loop) && !function.isConstant(function[loop].operands[0]))) {
            return 0;
        }
        const Variation along(function, loop);
        const auto runs = std::ranges::count_if(function[function[loop].body()].ops, [&](OpId id) {
            return goesAlongOwnRow(function, variation, along, id);
        });
        return static_cast<double>(runs) * lanes * (scatteredLaneCost - laneCostInRun);
    }

    /// How many times as much as in scalar code the operation costs.
    [[nodiscard]] double instructionsOf(const Op& op, const Variation& variation) const {
        if (!op.regions.empty() ||
            std::ranges::all_of(op.operands, [&](ValueId value) { return variation.isUniform(value); }) ||
            (isPure(op.code) && variation[op.result()] == Variation::Kind::Linear)) {
            return 1;
        }
        if (op.code == Opcode::Extern ||
            ((op.code == Opcode::FloorDivide || op.code == Opcode::Modulo) && !function.isConstant(op.operands[1]))) {
            return lanes;
        }
        const double registers = bytesOf(function.elementOf(op.operands[0])) == 8 ? 2 : 1;
        if (!isAccess(op.code)) {
            return registers;
        }
        const int64_t stride = strideOf(op, variation).value_or(INT64_MAX);
        if (stride == 1 || stride == -1 || (stride == 0 && !variation.isUniform(op.operands[0]))) {
            return registers;
        }
        return stride > 1 && stride <= longestDenseRun ? registers * denseRunCost : lanes * scatteredLaneCost;
    }

    /// How many elements apart the lanes are, if that is a small constant.
    [[nodiscard]] std::optional<int64_t> strideOf(const Op& access, const Variation& variation) const {
        const Values indices = function.indicesOf(access);
        const Values shape = function.shapeOf(access.operands[0]);
        const auto moves = [&](ValueId index) { return !variation.isUniform(index); };
        const auto moving = std::ranges::find_if(indices, moves);
        if (moving == indices.end()) {
            return 0;
        }
        const int64_t step = variation.strideOf(*moving).value_or(INT64_MAX);
        const int64_t size =
            function.constantSizeOf(std::span(shape).subspan(moving - indices.begin() + 1)).value_or(INT64_MAX);
        const bool isSmall = step >= -1 && step <= longestDenseRun && size <= longestDenseRun;
        return isSmall && std::none_of(moving + 1, indices.end(), moves) ? std::optional(step * size) : std::nullopt;
    }

    Function& function;
    analysis::Scatters scatters;
    /// The loops that a schedule has vectorised.
    std::unordered_set<OpId> fixed;
    /// Those that it has vectorised or made parallel, which no vector loop may hold.
    std::unordered_set<const Op*> marked;
    /// Those that suit a sieve.
    std::unordered_set<const Op*> sieved;
    /// The indices of sequential loops, and the values that each of their steps multiplies or divides.
    ValueSet counters;
    ValueSet scaled;
};

} // namespace

std::vector<OpId> chooseVectorLoops(Function& function) {
    Function interiors = function;
    assumeInteriors(interiors);
    Chooser chooser(interiors, analysis::findScatters(function));
    chooser.choose(Function::body);
    std::vector<OpId> chosen;
    walk(function, Function::body, [&](OpId id) {
        if (interiors[id].plan.vectorized && !function[id].plan.vectorized) {
            function[id].plan.vectorized = true;
            chosen.push_back(id);
        }
    });
    return chosen;
}

} // namespace arrayc::schedule
