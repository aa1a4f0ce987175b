// Several time steps in one pass over the arrays.
//
// The sweeps of a pass are numbered in their order, and each lags `reach` rows behind the one before, so that one front
// can move down the rows with all of them. Threads share bands of rows. In a first phase each sweep leaves out the rows
// that depend on another band, which makes a trapezoid; a second phase fills the triangles between those.

#include "schedule/nest.h"
#include "schedule/rewrites.h"
#include "schedule/sweeps.h"

#include <set>

namespace arrayc::schedule {

using namespace ir;

namespace {

/// The rows from the first sweep to the last should stay in the L2 cache.
constexpr int64_t frontBytes = 1 << 19;
/// The front moves by at least this much, which pays for finding the rows of each sweep.
constexpr int64_t strideBytes = 1 << 14;
/// Beyond this many sweeps in a pass, memory no longer matters.
constexpr int64_t mostSweeps = 64;
/// The threads get at least the first number of bands, and at most the second.
constexpr int64_t leastBands = 8;
constexpr int64_t mostBands = 32;
/// A band is at least two triangles high, and a triangle two lags.
constexpr int64_t lagsInBand = 4;

class Skewer {
public:
    Skewer(Builder& builder, OpId id)
        : function(builder.function), builder(builder), id(id), loop(function[id]), shape(matchTimeLoop(function, id)),
          lagOfStep(shape.reach * std::ssize(shape.sweeps)) {}

    void run(std::optional<int64_t> factor) {
        for (const OpId op : function[loop.body()].ops) {
            if (function[op].code == Opcode::Allocate) {
                clone(builder, op, temporaries);
            }
        }
        measure();
        const ValueId steps = factor ? number(*factor) : chooseSteps();
        const ValueId lag = builder.multiply(steps, number(lagOfStep));
        const ValueId triangle = builder.add(lag, lag);
        const ValueId places = builder.add(rows, lag);
        height = builder.max(builder.max(builder.add(triangle, triangle), stride),
                             builder.groups(places, number(mostBands)));
        const ValueId bands = builder.groups(places, height);
        repeat("_pass", builder.groups(loop.operands[0], steps), Order::Sequential, [&](ValueId pass) {
            const ValueId first = builder.exactly(Opcode::Multiply, pass, steps);
            const ValueId count = builder.min(builder.exactly(Opcode::Subtract, loop.operands[0], first), steps);
            repeat("_phase", number(2), Order::Sequential, [&](ValueId phase) {
                fillsGaps = builder.equal(phase, number(1));
                const ValueId fronts = builder.groups(builder.select(fillsGaps, triangle, height), stride);
                repeat("_band", bands, Order::Independent, [&](ValueId band) {
                    top = builder.multiply(band, height);
                    repeat("_front", fronts, Order::Sequential, [&](ValueId front) {
                        repeat("", count, Order::Sequential,
                               [&](ValueId step) { runStep(first, step, builder.multiply(front, stride)); });
                    });
                });
            });
        });
    }

private:
    ValueId number(int64_t value) { return builder.index(value); }

    void repeat(const std::string& suffix, ValueId count, Order order, llvm::function_ref<void(ValueId)> body) {
        builder.loop(count, order, {}, [&](ValueId index, const Values&) {
            body(index);
            return Values{};
        });
        const Label& label = loop.plan.labels.front();
        builder.last().plan.labels = {{label.stage, label.loop + suffix}};
        builder.last().plan.hold = loop.plan.hold;
    }

    void measure() {
        rows = number(1);
        rowBytes = number(0);
        std::set<ValueId> arrays;
        for (const auto& [op, sweep] : shape.sweeps) {
            rows = sweep.isLoop ? builder.max(rows, builder.add(sweep.place, function[op].operands[0])) : rows;
            const ValueSet written = analysis::effectsOf(function, op).writes;
            arrays.insert(written.begin(), written.end());
        }
        for (const ValueId array : arrays) {
            Values factors = function.shapeOf(array);
            rows = builder.max(rows, std::exchange(factors.front(), number(bytesOf(function.elementOf(array)))));
            rowBytes = builder.add(rowBytes, builder.min(builder.product(factors), number(frontBytes)));
        }
        rowBytes = builder.max(rowBytes, number(1));
        stride = builder.groups(number(strideBytes), rowBytes);
    }

    ValueId chooseSteps() {
        const ValueId lag = builder.min(builder.floorDivide(number(frontBytes), rowBytes),
                                        builder.floorDivide(rows, number(lagsInBand * leastBands)));
        const ValueId steps = builder.floorDivide(lag, number(std::max<int64_t>(lagOfStep, 1)));
        return builder.max(builder.min(steps, number(mostSweeps / std::ssize(shape.sweeps))), number(1));
    }

    /// The part of each sweep of one step that lies at the front, which counts from the top of the band.
    void runStep(ValueId first, ValueId step, ValueId front) {
        Mapping mapping = temporaries;
        mapping.set(function.indexOf(loop), builder.exactly(Opcode::Add, first, step));
        ValueId lag = builder.multiply(step, number(lagOfStep));
        for (const OpId op : function[loop.body()].ops) {
            if (shape.sweeps.contains(op)) {
                const ValueId border = builder.add(lag, lag);
                const ValueId begin = builder.max(front, builder.select(fillsGaps, number(0), border));
                const ValueId end = builder.min(builder.add(front, stride), builder.select(fillsGaps, border, height));
                const ValueId shift = builder.subtract(top, lag);
                runRows(op, builder.add(begin, shift), builder.add(end, shift), mapping);
                lag = builder.add(lag, number(shape.reach));
            } else if (function[op].code != Opcode::Allocate) {
                clone(builder, op, mapping);
            }
        }
    }

    void runRows(OpId part, ValueId begin, ValueId end, Mapping mapping) {
        const Op& op = function[part];
        const Sweep& sweep = shape.sweeps.at(part);
        if (!sweep.isLoop) {
            // A row that is out of range fails its check, which must still run.
            const ValueId row = builder.max(builder.min(sweep.place, builder.subtract(rows, number(1))), number(0));
            builder.when(builder.both(builder.atMost(begin, row), builder.less(row, end)),
                         [&] { clone(builder, part, mapping); });
            return;
        }
        const ValueId first = builder.max(builder.subtract(begin, sweep.place), number(0));
        const ValueId last = builder.min(builder.subtract(end, sweep.place), op.operands[0]);
        const ValueId count = builder.min(builder.max(builder.subtract(last, first), number(0)), stride);
        builder.loop(count, op.order, {}, [&](ValueId index, const Values&) {
            return cloneIteration(builder, op, builder.exactly(Opcode::Add, first, index), {}, mapping);
        });
        builder.last().plan = op.plan;
        builder.last().span = op.span;
    }

    Function& function;
    Builder& builder;
    OpId id;
    const Op& loop;
    TimeLoop shape;
    int64_t lagOfStep;
    /// All steps share them.
    Mapping temporaries;
    ValueId rows;
    /// Of all the arrays that change.
    ValueId rowBytes;
    /// In rows: a move of the front, a band, and where the band at hand starts.
    ValueId stride;
    ValueId height;
    ValueId top;
    /// Whether this is the second phase.
    ValueId fillsGaps;
};

} // namespace

void skew(Function& function, OpId loop, std::optional<int64_t> steps) {
    replace(function, loop, [&](Builder& builder) {
        Skewer skewer(builder, loop);
        // Until a step runs, the sizes of its temporaries may be anything.
        builder.when(builder.less(builder.index(0), function[loop].operands[0]), [&] { skewer.run(steps); });
        return Values{};
    });
}

} // namespace arrayc::schedule
