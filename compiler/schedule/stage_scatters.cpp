// Updates that may collide cannot run in lanes, but what leads up to them can. A block of iterations first works out
// its updates in vectors, and then makes them one by one, in the order of the source.

#include "analysis/cost.h"
#include "schedule/legality.h"
#include "schedule/nest.h"
#include "schedule/schedule.h"

namespace arrayc::schedule {

using namespace ir;

namespace {

/// A few lists of this length stay in the L1 cache, and each fits on the stack.
constexpr int64_t iterationsInBlock = 256;
/// Listing an update and reading it back costs about this much.
constexpr double costOfListing = 4;
/// Each update has a few lists.
constexpr size_t mostUpdates = 8;
/// A lone update is so short that counting the iterations would show.
constexpr int updatesInStep = 4;

struct Update {
    OpId op;
    /// A list for each operand that varies.
    std::map<size_t, ValueId> lists;
    /// Under a condition, the list of the iterations that make it.
    ValueId isMade;
};

class Stager {
public:
    Stager(Function& function, OpId id, const std::vector<analysis::Scatter>& scatters)
        : function(function), id(id), loop(function[id]), inside(definedInside(function, id)) {
        walk(function, loop.body(), [&](OpId nested) {
            const Op& op = function[nested];
            if (op.code == Opcode::Accumulate &&
                std::ranges::count(scatters, op.operands[0], &analysis::Scatter::array) > 0) {
                updates.push_back({nested});
            }
        });
    }

    [[nodiscard]] bool pays() const {
        double cost = 0;
        bool suitsLanes = true;
        walk(function, loop.body(), [&](OpId nested) {
            const Op& op = function[nested];
            cost += isPure(op.code) ? infoOf(op.code).cost : 0;
            suitsLanes = suitsLanes && !isLoop(op.code) && op.code != Opcode::Extern;
        });
        return suitsLanes && updates.size() <= mostUpdates &&
               cost > costOfListing * static_cast<double>(updates.size()) &&
               constantBoundOf(function, loop.operands[0]).value_or(INT64_MAX) >= iterationsInBlock &&
               whyNotInLanes(function, id, {}).empty();
    }

    Values run(Builder& builder) {
        const ValueId size = builder.index(iterationsInBlock);
        allocateLists(builder);
        Values results =
            builder.loop(builder.groups(loop.operands[0], size), Order::Sequential, accumulatorsOf(loop),
                         [&](ValueId block, const Values& carried) {
                             const ValueId first = builder.exactly(Opcode::Multiply, block, size);
                             const ValueId count = builder.min(builder.subtract(loop.operands[0], first), size);
                             Values totals = listUpdates(builder, first, count, startOfPart(builder, loop, carried));
                             makeUpdates(builder, count);
                             return totals;
                         });
        builder.last().plan = helperPlan(loop.plan, "goes through blocks of updates");
        return results;
    }

private:
    void allocateLists(Builder& builder) {
        const auto list = [&](Element element) {
            const ValueId array = builder.allocate(element, {builder.index(iterationsInBlock)}, loop.plan.stage());
            builder.last().plan.purpose = "lists the updates of a block";
            return array;
        };
        for (Update& update : updates) {
            const Values& operands = function[update.op].operands;
            for (size_t position = 1; position < operands.size(); ++position) {
                if (inside.contains(operands[position])) {
                    update.lists[position] = list(function.elementOf(operands[position]));
                }
            }
            if (std::ranges::count(function[loop.body()].ops, update.op) == 0) {
                update.isMade = list(Element::I32);
            }
        }
    }

    Values listUpdates(Builder& builder, ValueId first, ValueId count, const Values& start) {
        const ValueId slot = function.addParameter(function.addRegion(), Type::scalar(Element::I64));
        const auto flag = [&](int value) { return builder.number(Type::scalar(Element::I32), value); };
        rewrite(function, loop.body(), [&](Builder& here, OpId nested) -> std::optional<Values> {
            const auto update = std::ranges::find(updates, nested, &Update::op);
            if (update == updates.end()) {
                return std::nullopt;
            }
            for (const auto& [position, list] : update->lists) {
                here.store(list, {slot}, function[nested].operands[position]);
            }
            if (update->isMade) {
                here.store(update->isMade, {slot}, flag(1));
            }
            return Values{};
        });
        Values totals = builder.loop(
            count, Order::Independent, accumulatorsOf(loop, start), [&](ValueId index, const Values& carried) {
                for (const Update& update : updates) {
                    if (update.isMade) {
                        builder.store(update.isMade, {index}, flag(0));
                    }
                }
                Mapping mapping;
                mapping.set(slot, index);
                return cloneIteration(builder, loop, builder.exactly(Opcode::Add, first, index), carried, mapping);
            });
        builder.last().plan = loop.plan;
        builder.last().plan.vectorized = true;
        builder.last().plan.unroll = 1;
        return totals;
    }

    void makeUpdates(Builder& builder, ValueId count) {
        builder.loop(count, Order::Sequential, {}, [&](ValueId index, const Values&) {
            for (const Update& update : updates) {
                const auto make = [&] {
                    Op op = function[update.op];
                    for (const auto& [position, list] : update.lists) {
                        op.operands[position] = builder.load(list, {index});
                    }
                    builder.append(std::move(op));
                };
                if (update.isMade) {
                    builder.when(builder.convert(builder.load(update.isMade, {index}), Element::Bool), make);
                } else {
                    make();
                }
            }
            return Values{};
        });
        builder.last().plan = helperPlan(loop.plan, "makes the updates of a block in order");
        builder.last().plan.unroll = updates.size() == 1 ? updatesInStep : 1;
    }

    Function& function;
    OpId id;
    const Op& loop;
    ValueSet inside;
    std::vector<Update> updates;
};

} // namespace

void stageScatters(Function& function) {
    analysis::Scatters scatters = analysis::findScatters(function);
    walk(function, Function::body, [&](OpId id) {
        if (function[id].plan.vectorized) {
            walk(function, id, [&](OpId inLanes) { scatters.erase(inLanes); });
        }
    });
    rewriteOutermost(function, Function::body, [&](Builder& builder, OpId id) -> std::optional<Values> {
        const Plan& plan = function[id].plan;
        if (!scatters.contains(id) || plan.serial || plan.unroll > 1 || function.traces) {
            return std::nullopt;
        }
        Stager stager(function, id, scatters.at(id));
        return stager.pays() ? std::optional(stager.run(builder)) : std::nullopt;
    });
}

} // namespace arrayc::schedule
