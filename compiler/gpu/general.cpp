// A number of teams that the sizes fix take the iterations in turn. So each reduction has a fixed shape: the terms of
// one thread in order, a tree in each block, and a last kernel over the blocks.

#include "analysis/cost.h"
#include "gpu/gpu.h"
#include "gpu/kernels.h"
#include "gpu/mapping.h"
#include "gpu/own_arrays.h"
#include "gpu/team.h"
#include "ir/memory.h"
#include "schedule/nest.h"

#include <bit>

namespace arrayc::gpu {

using namespace ir;
using analysis::Scatter;

namespace {

/// For a kernel whose blocks or teams have memory of their own. An H100 runs 1,056 at a time.
constexpr int64_t mostBlocksWithState = 1024;
/// All that memory together, unless one team needs more.
constexpr int64_t mostOwnBytes = int64_t{1} << 28;
/// An integer histogram up to this size gets a copy in the shared memory of each block.
constexpr int64_t mostBlockCopyBytes = 8 << 10;

class GeneralKernel {
public:
    GeneralKernel(Builder& builder, OpId id, const analysis::Scatters& scatters)
        : function(builder.function), builder(builder), id(id), loop(function[id]), scatters(scatters),
          shared(findSharedLoops(Nest(function, id, scatters), scatters)) {
        for (const Scatter& scatter : scattersOf(scatters, id)) {
            const Element element = function.elementOf(scatter.array);
            const int64_t size = function.constantSizeOf(function.shapeOf(scatter.array)).value_or(INT64_MAX);
            if (!isExact(scatter.reducer, element)) {
                inTeamCopies.push_back(scatter);
            } else if (!inBlockCopy && size <= mostBlockCopyBytes / bytesOf(element)) {
                inBlockCopy = scatter;
            }
        }
    }

    Values run() {
        const Nest unguarded(function, id, scatters);
        bits = chooseTeamBits(builder, unguarded, shared, scatters);
        OwnArrays arrays(builder, unguarded, shared, bits);
        const Nest nest(function, id, scatters);
        total = builder.product(nest.counts());
        chooseTeams(nest, arrays.bytesOfTeam());
        arrays.allocate(teams);
        Values partials;
        for (const ValueId result : loop.results) {
            partials.push_back(builder.allocate(function.elementOf(result), {blocks}));
        }
        Values copies;
        for (const Scatter& scatter : inTeamCopies) {
            copies.push_back(makeTeamCopies(scatter));
        }
        launch(nest, arrays, partials, copies);
        for (size_t position = 0; position < copies.size(); ++position) {
            mergeTeamCopies(inTeamCopies[position], copies[position]);
        }
        return partials.empty() ? Values{} : combineBlocks(partials);
    }

private:
    [[nodiscard]] bool hasTeams() const { return !shared.loops.empty(); }

    void chooseTeams(const Nest& nest, ValueId ownBytes) {
        const ValueId one = builder.index(1);
        const bool hasState =
            ownBytes != builder.index(0) || !loop.results.empty() || !inTeamCopies.empty() || inBlockCopy;
        const ValueId inBlock = builder.apply(Opcode::ShiftRight, {builder.index(threadsInBlock), bits});
        ValueId most = builder.multiply(builder.index(hasState ? mostBlocksWithState : mostBlocks), inBlock);
        for (const Scatter& scatter : inTeamCopies) {
            // Clearing and merging the copies must not take longer than the loop.
            const ValueId bytes =
                builder.min(builder.max(bytesOfArray(builder, scatter.array), one), builder.index(maximumExtent));
            const ValueId work =
                builder.product(std::array{total, analysis::estimateIteration(builder, id, nest.levels.back())});
            most = builder.min(most, builder.groups(work, bytes));
            ownBytes = builder.add(ownBytes, bytes);
        }
        most = builder.min(most, builder.floorDivide(builder.index(mostOwnBytes), builder.max(ownBytes, one)));
        teams = builder.min(total, builder.max(most, one));
        blocks = builder.groups(teams, inBlock);
        // A division in each thread would take longer than a light iteration.
        turns = builder.exactly(Opcode::FloorDivide, total, teams);
        teamsWithMore = builder.subtract(total, builder.multiply(turns, teams));
    }

    void launch(const Nest& nest, OwnArrays& arrays, const Values& partials, const Values& copies) {
        Block block(builder, loop, blocks, describe());
        const ValueId worker = builder.add(builder.multiply(block.number, builder.index(threadsInBlock)), block.thread);
        const Seat seat = {worker, builder.apply(Opcode::ShiftRight, {worker, bits}),
                           builder.apply(Opcode::ShiftRight, {block.thread, bits})};
        Mapping inBlock;
        if (inBlockCopy) {
            const ValueId array = inBlockCopy->array;
            const ValueId own = block.share(function.elementOf(array), function.shapeOf(array));
            forOwnElements(block, own,
                           [&](const Values& indices) { builder.store(own, indices, identityOf(*inBlockCopy)); });
            block.barrier();
            inBlock.set(array, own);
        }
        const Values totals = hasTeams() ? runInTeams(block, nest, seat.team) : runInThreads(block, nest, seat.team);
        substitute(function, block.body, inBlock);
        if (inBlockCopy) {
            handIn(block, *inBlockCopy, inBlock(inBlockCopy->array));
        }
        storeTotals(block, totals, partials);
        Mapping placed = arrays.place(block, seat);
        for (size_t position = 0; position < copies.size(); ++position) {
            addAxis(function, block.body, inTeamCopies[position].array, copies[position], seat.team, !hasTeams());
            placed.set(inTeamCopies[position].array, copies[position]);
        }
        makeAtomic(function, block.body, findContended(inBlock, placed));
    }

    [[nodiscard]] std::string describe() const {
        std::string text =
            hasTeams() ? "gives each iteration to a team of threads" : "gives each iteration to a thread";
        text += loop.results.empty() ? "" : ", and reduces each block in a tree";
        text += inTeamCopies.empty() ? "" : ", and adds floats to private copies";
        return text + (scattersOf(scatters, id).size() == inTeamCopies.size() ? "" : ", and makes atomic updates");
    }

    Values runInThreads(Block& block, const Nest& nest, ValueId team) {
        const ValueId count = builder.add(turns, builder.convert(builder.less(team, teamsWithMore), Element::I64));
        Values totals = block.attempt(builder.less(team, teams), [&] {
            return reduceOver(builder, {team, teams, count}, loop, [&](ValueId position) {
                Mapping mapping = nest.at(indicesAt(builder, nest.counts(), position));
                return nest.run(builder, mapping);
            });
        });
        for (size_t slot = 0; slot < loop.results.size(); ++slot) {
            totals[slot] = builder.select(totals.back(), totals[slot], identitiesOf(builder, loop)[slot]);
        }
        totals.pop_back();
        return totals;
    }

    Values runInTeams(Block& block, const Nest& nest, ValueId team) {
        Team members(block, nest, shared, scatters, bits);
        const std::vector<Accumulator> totals = accumulatorsOf(loop, identitiesOf(builder, loop));
        return builder.loop(builder.add(turns, builder.min(teamsWithMore, builder.index(1))), loop.order, totals,
                            [&](ValueId turn, const Values&) {
                                const ValueId position = builder.add(builder.multiply(turn, teams), team);
                                // A team without an iteration still takes the branches of one.
                                return members.runIteration(
                                    builder.min(position, builder.subtract(total, builder.index(1))),
                                    builder.both(builder.less(team, teams), builder.less(position, total)));
                            });
    }

    void storeTotals(Block& block, const Values& own, const Values& partials) {
        const Values totals =
            block.reduce(loop.reducers, own, builder.index(std::countr_zero<uint64_t>(threadsInBlock)));
        builder.when(builder.equal(block.thread, builder.index(0)), [&] {
            for (size_t slot = 0; slot < totals.size(); ++slot) {
                builder.store(partials[slot], {block.number}, totals[slot]);
            }
        });
    }

    /// The arrays of the kernel that several threads may update at one element.
    [[nodiscard]] ValueSet findContended(const Mapping& inBlock, const Mapping& placed) const {
        std::vector<OpId> loops = shared.loops;
        loops.push_back(id);
        ValueSet arrays;
        for (const OpId each : loops) {
            for (const auto& [array, reducer] : scattersOf(scatters, each)) {
                if (isExact(reducer, function.elementOf(array))) {
                    arrays.insert({inBlock(array), placed(array)});
                }
            }
        }
        return arrays;
    }

    ValueId identityOf(const Scatter& scatter) {
        return builder.identity(scatter.reducer, Type::scalar(function.elementOf(scatter.array)));
    }

    void forOwnElements(Block& block, ValueId array, llvm::function_ref<void(const Values&)> body) {
        const Values shape = function.shapeOf(array);
        forEachOf(builder, strideBelow(builder, block.thread, builder.product(shape), builder.index(threadsInBlock)),
                  [&](ValueId position) { body(indicesAt(builder, shape, position)); });
    }

    void handIn(Block& block, const Scatter& scatter, ValueId own) {
        block.barrier();
        forOwnElements(block, own, [&](const Values& indices) {
            const ValueId value = builder.load(own, indices);
            builder.when(builder.apply(Opcode::NotEqual, {value, identityOf(scatter)}),
                         [&] { builder.accumulate(scatter.reducer, scatter.array, indices, value); });
        });
    }

    /// Marks the nest that was just appended, and says what it is for.
    void mapLast(std::string purpose) {
        builder.last().plan = schedule::helperPlan(loop.plan, std::move(purpose));
        mapNest(function, function[builder.region].ops.back());
    }

    ValueId makeTeamCopies(const Scatter& scatter) {
        const Values shape = withAxis(function.shapeOf(scatter.array), teams, !hasTeams());
        const ValueId copies = builder.allocate(function.elementOf(scatter.array), shape);
        builder.forEach(shape, [&](const Values& indices) { builder.store(copies, indices, identityOf(scatter)); });
        mapLast("clears the private copies");
        return copies;
    }

    void mergeTeamCopies(const Scatter& scatter, ValueId copies) {
        builder.forEach(withAxis(function.shapeOf(scatter.array), builder.index(1), false), [&](Values indices) {
            // Even an array of rank 0 needs a loop.
            indices.erase(indices.begin());
            const std::array totals = {Accumulator{scatter.reducer, builder.load(scatter.array, indices)}};
            const Values merged = builder.loop(teams, Order::Independent, totals, [&](ValueId team, const Values&) {
                return Values{builder.load(copies, withAxis(indices, team, !hasTeams()))};
            });
            builder.store(scatter.array, indices, merged[0]);
        });
        mapLast("merges the private copies");
    }

    Values combineBlocks(const Values& partials) {
        Values cells;
        for (const ValueId partial : partials) {
            cells.push_back(builder.allocate(function.elementOf(partial), {}));
        }
        builder.forEach({builder.index(1)}, [&](const Values&) {
            const Values totals = reduceParts(builder, loop, {}, partials, {});
            builder.last().plan.onThreads = true;
            for (size_t slot = 0; slot < totals.size(); ++slot) {
                builder.store(cells[slot], {}, totals[slot]);
            }
        });
        mapLast("combines the totals of the blocks");
        for (ValueId& cell : cells) {
            cell = builder.load(cell);
        }
        return cells;
    }

    Function& function;
    Builder& builder;
    OpId id;
    const Op& loop;
    const analysis::Scatters& scatters;
    SharedLoops shared;
    /// Updates of floats must keep an order, and so cannot be atomic.
    std::vector<Scatter> inTeamCopies;
    std::optional<Scatter> inBlockCopy;
    ValueId bits;
    ValueId total;
    ValueId teams;
    ValueId blocks;
    /// How many iterations every team takes, and how many teams take one more.
    ValueId turns;
    ValueId teamsWithMore;
};

} // namespace

Values launchGeneral(Builder& builder, OpId outermost, const analysis::Scatters& scatters) {
    return GeneralKernel(builder, outermost, scatters).run();
}

} // namespace arrayc::gpu
