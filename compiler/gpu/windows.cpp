// A block takes a tile of the two innermost loops. It first brings into shared memory the window of each array that
// the tile reads several times over, as a stencil does, or reads down the columns, as a transposition does.

#include "analysis/symbolic.h"
#include "analysis/variation.h"
#include "gpu/block.h"
#include "gpu/gpu.h"
#include "gpu/kernels.h"
#include "schedule/nest.h"
#include "schedule/patterns.h"

namespace arrayc::gpu {

using namespace ir;

namespace {

/// A warp takes a row of a tile.
constexpr int64_t side = 32;
/// With this many elements on each side, a window is twice as large as its tile.
constexpr int64_t largestOffset = 8;
/// Fewer loads of one array are as well served by the cache.
constexpr size_t leastStencilLoads = 4;
/// Of the 32 KiB that OpenCL promises.
constexpr int64_t mostSharedBytes = 28 << 10;
/// With fewer rows or columns, most threads of a tile would be idle.
constexpr int64_t narrowestTiled = 16;

/// For the rows of the nest, and for its columns.
template <typename Each>
using Pair = std::array<Each, 2>;

/// Loads whose indices differ by constants, on the two axes that move with the tile.
struct Window {
    OpId first;
    Pair<size_t> axes;
    /// From the first load.
    std::map<OpId, Pair<int64_t>> offsets;
    Pair<int64_t> low = {};
    Pair<int64_t> high = {};
    ValueId copy;

    [[nodiscard]] int64_t length(size_t direction) const { return side + high[direction] - low[direction]; }
    /// An odd length keeps the elements of a column in different banks.
    [[nodiscard]] int64_t pitch() const { return length(1) | 1; }
    [[nodiscard]] bool isTurned() const { return axes[0] > axes[1]; }
};

class WindowFinder {
public:
    explicit WindowFinder(const Nest& nest)
        : function(nest.function), nest(nest), symbolic(function, analysis::Arithmetic::Ideal),
          moves{analysis::Variation(function, nest.levels.end()[-2]),
                analysis::Variation(function, nest.levels.back())} {}

    std::vector<Window> run() {
        const analysis::Effects effects = analysis::effectsOf(function, nest.levels.front());
        for (const OpId id : nest.ops) {
            if (function[id].code == Opcode::Load && schedule::isRepeatable(function[id], nest.inside, effects)) {
                add(id);
            }
        }
        int64_t bytes = 0;
        std::erase_if(windows, [&](const Window& window) {
            const bool pays = window.isTurned() || window.offsets.size() >= leastStencilLoads;
            bytes +=
                pays ? window.length(0) * window.pitch() * bytesOf(function.elementOf(function[window.first].result()))
                     : 0;
            return !pays || bytes > mostSharedBytes;
        });
        return windows;
    }

private:
    void add(OpId load) {
        const Values indices = function.indicesOf(function[load]);
        const std::optional<size_t> rows = schedule::movingAxisOf(function, moves[0], load);
        const std::optional<size_t> columns = schedule::movingAxisOf(function, moves[1], load);
        if (!rows || !columns || rows == columns ||
            !std::ranges::all_of(indices, [&](ValueId index) { return nest.isMadeOf(index, nest.indices()); })) {
            return;
        }
        const Pair<size_t> axes = {*rows, *columns};
        if (std::ranges::none_of(windows,
                                 [&](Window& window) { return window.axes == axes && tryToJoin(window, load); })) {
            windows.push_back({load, axes, {{load, {}}}});
        }
    }

    bool tryToJoin(Window& window, OpId load) {
        if (function[load].operands[0] != function[window.first].operands[0]) {
            return false;
        }
        const Values own = function.indicesOf(function[load]);
        const Values first = function.indicesOf(function[window.first]);
        std::vector<int64_t> offsets;
        for (size_t axis = 0; axis < own.size(); ++axis) {
            const analysis::Wide most = std::ranges::count(window.axes, axis) > 0 ? largestOffset : 0;
            const analysis::Wide offset =
                (symbolic.of(own[axis]) - symbolic.of(first[axis])).constant().value_or(most + 1);
            if (offset < -most || offset > most) {
                return false;
            }
            offsets.push_back(static_cast<int64_t>(offset));
        }
        for (size_t direction = 0; direction < 2; ++direction) {
            const int64_t offset = window.offsets[load][direction] = offsets[window.axes[direction]];
            window.low[direction] = std::min(window.low[direction], offset);
            window.high[direction] = std::max(window.high[direction], offset);
        }
        return true;
    }

    const Function& function;
    const Nest& nest;
    analysis::Symbolic symbolic;
    Pair<analysis::Variation> moves;
    std::vector<Window> windows;
};

/// Neighbouring threads read along the later axis of the array. What lies outside it is never used.
void fill(Block& block, const Nest& nest, const Window& window, const Values& corner) {
    Builder& builder = block.builder;
    const Op& load = builder.function[window.first];
    Mapping mapping = nest.at(corner);
    Values start = builder.function.indicesOf(load);
    for (ValueId& index : start) {
        index = nest.compute(builder, index, mapping);
    }
    const size_t inner = window.isTurned() ? 0 : 1;
    const Values lengths = {builder.index(window.length(1 - inner)), builder.index(window.length(inner))};
    forEachOf(builder, strideBelow(builder, block.thread, builder.product(lengths), builder.index(threadsInBlock)),
              [&](ValueId position) {
                  Values place = indicesAt(builder, lengths, position);
                  std::swap(place[inner], place[1]);
                  Values indices = start;
                  for (size_t direction = 0; direction < 2; ++direction) {
                      ValueId& index = indices[window.axes[direction]];
                      index = builder.add(index, builder.add(place[direction], builder.index(window.low[direction])));
                  }
                  ValueId exists = builder.truth(true);
                  const Values shape = builder.function.shapeOf(load.operands[0]);
                  for (size_t axis = 0; axis < shape.size(); ++axis) {
                      exists = builder.both(exists, builder.apply(Opcode::InRange, {indices[axis], shape[axis]}));
                  }
                  builder.when(exists,
                               [&] { builder.store(window.copy, place, builder.load(load.operands[0], indices)); });
              });
}

void runAt(Builder& builder, const Nest& nest, const std::vector<Window>& windows, const Values& indices,
           const Values& place) {
    Mapping mapping = nest.at(indices);
    for (const OpId id : nest.ops) {
        const auto window =
            std::ranges::find_if(windows, [&](const Window& each) { return each.offsets.contains(id); });
        if (window == windows.end()) {
            clone(builder, id, mapping);
            continue;
        }
        Values inCopy = place;
        for (size_t direction = 0; direction < 2; ++direction) {
            inCopy[direction] = builder.add(place[direction],
                                            builder.index(window->offsets.at(id)[direction] - window->low[direction]));
        }
        mapping.set(builder.function[id].result(), builder.load(window->copy, inCopy));
    }
}

void runTile(Block& block, const Nest& nest, const std::vector<Window>& windows, const Values& corner) {
    Builder& builder = block.builder;
    for (const Window& window : windows) {
        fill(block, nest, window, corner);
    }
    block.barrier();
    const size_t rows = corner.size() - 2;
    builder.loop(builder.index(side * side / threadsInBlock), Order::Sequential, {}, [&](ValueId turn, const Values&) {
        const ValueId position = builder.add(builder.multiply(turn, builder.index(threadsInBlock)), block.thread);
        const Values place = indicesAt(builder, {builder.index(side), builder.index(side)}, position);
        Values indices = corner;
        ValueId isInside = builder.truth(true);
        for (size_t direction = 0; direction < 2; ++direction) {
            const ValueId index = indices[rows + direction] = builder.add(corner[rows + direction], place[direction]);
            isInside = builder.both(isInside, builder.less(index, nest.counts()[rows + direction]));
        }
        block.attempt(isInside, [&] {
            runAt(builder, nest, windows, indices, place);
            return Values{};
        });
        return Values{};
    });
    block.barrier();
}

void launch(Builder& builder, const Nest& nest, std::vector<Window> windows) {
    Values tileCounts = nest.counts();
    for (ValueId& count : std::span(tileCounts).last(2)) {
        count = builder.groups(count, builder.index(side));
    }
    const ValueId tiles = builder.product(tileCounts);
    const ValueId blocks = builder.min(tiles, builder.index(mostBlocks));
    Block block(builder, nest.outermost(), blocks, "reads tiles of 32 by 32 through shared memory");
    for (Window& window : windows) {
        window.copy = block.share(builder.function.elementOf(builder.function[window.first].result()),
                                  {builder.index(window.length(0)), builder.index(window.pitch())});
    }
    forEachOf(builder, strideBelow(builder, block.number, tiles, blocks), [&](ValueId position) {
        Values corner = indicesAt(builder, tileCounts, position);
        for (ValueId& index : std::span(corner).last(2)) {
            index = builder.multiply(index, builder.index(side));
        }
        runTile(block, nest, windows, corner);
    });
}

} // namespace

std::optional<Tiling> tileWindows(Builder& builder, const Nest& nest) {
    if (nest.levels.size() < 2 || !nest.innermost().plan.onThreads ||
        contains(nest.function, nest.levels.front(), Opcode::Allocate)) {
        return std::nullopt;
    }
    std::vector<Window> windows = WindowFinder(nest).run();
    if (windows.empty()) {
        return std::nullopt;
    }
    const Values counts = nest.counts();
    const ValueId suits = builder.atMost(builder.index(narrowestTiled), builder.min(counts.end()[-2], counts.back()));
    return Tiling{suits, [&builder, &nest, windows] { launch(builder, nest, windows); }};
}

} // namespace arrayc::gpu
