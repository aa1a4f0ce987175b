#include "check/fold.h"

#include "check/chunks.h"

namespace arrayc::check {

namespace {

/// A scan takes this much of a long vector at a time, so that its second pass finds the first one's work in the cache.
constexpr int64_t elementsInRound = 1 << 17;
/// Adding floats takes up to four cycles, and one element can be stored in each.
constexpr int64_t termsInGroup = 4;
/// On a GPU each thread takes a group of this many, at each level of a tree. The first are whole cache sectors, and the
/// last level has whatever is left.
constexpr std::array<int64_t, 5> groupsOfTree = {16, 32, 32, 32, ir::maximumExtent};

/// Appends the loops, on a group of arrays that is treated as one.
class Folder {
public:
    Folder(Context& context, const Monoid& monoid, const std::vector<Tensor>& arrays)
        : context(context), builder(context.builder), monoid(monoid), arrays(arrays), shape(arrays[0].shape()) {}

    std::vector<Tensor> fold(size_t axis) {
        if (shape.size() == 1) {
            return tensorsOf(isTree()      ? foldTree()
                             : isChunked() ? foldChunks()
                                           : inOrder(shape[0], [&](ValueId index) { return elementsAt({index}); }));
        }
        const auto position = static_cast<ptrdiff_t>(axis);
        Values kept = shape;
        kept.erase(kept.begin() + position);
        const Values results = allocate(kept);
        builder.forEach(kept, [&](const Values& outer) {
            store(results, outer, inOrder(shape[axis], [&](ValueId index) {
                      Values indices = outer;
                      indices.insert(indices.begin() + position, index);
                      return elementsAt(indices);
                  }));
        });
        return tensorsOf(results);
    }

    std::vector<Tensor> scan(size_t axis) {
        const Values results = allocate(shape);
        if (isTree() || isChunked()) {
            isTree() ? scanTree(results) : scanChunks(results);
            return tensorsOf(results);
        }
        Values lines = shape;
        lines[axis] = builder.index(1);
        builder.forEach(lines, [&](Values indices) {
            scanLine(results, shape[axis], [&](ValueId index) {
                indices[axis] = index;
                return indices;
            });
        });
        return tensorsOf(results);
    }

private:
    using AtIndex = llvm::function_ref<Values(ValueId)>;

    [[nodiscard]] bool isChunked() const { return shape.size() == 1 && !Chunks::isShort(context.function, shape[0]); }

    [[nodiscard]] bool isTree() const {
        return context.isForGpu && shape.size() == 1 &&
               context.function.integerOf(shape[0]).value_or(INT64_MAX) > groupsOfTree.front();
    }

    Values eachArray(llvm::function_ref<ValueId(size_t)> make) const {
        Values values;
        for (size_t slot = 0; slot < arrays.size(); ++slot) {
            values.push_back(make(slot));
        }
        return values;
    }

    Values allocate(const Values& extents) {
        return eachArray([&](size_t slot) { return builder.allocate(arrays[slot].element(), extents); });
    }

    Values allocate(const Chunks& chunks) {
        return eachArray([&](size_t slot) { return chunks.allocate(arrays[slot].element()); });
    }

    Values elementsAt(const Values& indices) {
        return eachArray([&](size_t slot) { return elementAt(context, arrays[slot], indices); });
    }

    Values load(const Values& sources, const Values& indices) {
        return eachArray([&](size_t slot) { return builder.load(sources[slot], indices); });
    }

    void store(const Values& targets, const Values& indices, const Values& values) {
        for (size_t slot = 0; slot < targets.size(); ++slot) {
            builder.store(targets[slot], indices, values[slot]);
        }
    }

    std::vector<Tensor> tensorsOf(const Values& values) {
        std::vector<Tensor> tensors;
        for (const ValueId value : values) {
            const Kind kind = arrays[tensors.size()].kind;
            tensors.push_back(context.function.typeOf(value).isArray ? whole(context, value, kind.weak)
                                                                     : scalar(kind, value));
        }
        return tensors;
    }

    /// A loop that hands totals from each iteration to the next. Without `start`, the first gets the identity.
    Values carry(ValueId count, llvm::function_ref<Values(ValueId, const Values&)> step, const Values& start = {}) {
        return builder.carry(count, start.empty() ? monoid.identity : start, step);
    }

    /// Combines `count` terms from left to right, and shows each running total to `visit`.
    Values inOrder(ValueId count, AtIndex term, llvm::function_ref<void(const Values&)> visit = nullptr) {
        return carry(count, [&](ValueId index, const Values& totals) {
            Values next = monoid.combine(totals, term(index));
            if (visit) {
                visit(next);
            }
            return next;
        });
    }

    Values scanLine(const Values& results, ValueId count, AtIndex indicesAt) {
        Values indices;
        const auto term = [&](ValueId index) {
            indices = indicesAt(index);
            return elementsAt(indices);
        };
        return inOrder(count, term, [&](const Values& totals) { store(results, indices, totals); });
    }

    Values foldChunks() {
        const Chunks chunks(builder, shape[0]);
        const Values totals = allocate(chunks);
        builder.forEach({chunks.count()}, [&](const Values& chunk) {
            store(totals, chunk, inOrder(chunks.lengthOf(chunk[0]), [&](ValueId index) {
                      return elementsAt({chunks.positionOf(chunk[0], index)});
                  }));
        });
        return inOrder(chunks.count(), [&](ValueId chunk) { return load(totals, {chunk}); });
    }

    ValueId plus(ValueId left, ValueId right) { return builder.exactly(ir::Opcode::Add, left, right); }

    /// Scans `count` terms into `targets`, from `start` on and behind the totals `before`. Gives the last totals.
    Values scanGroup(const Values& targets, ValueId start, ValueId count, const Values& before, AtIndex term) {
        ValueId position;
        const auto termAt = [&](ValueId index) { return term(position = plus(start, index)); };
        const auto put = [&](const Values& totals) { store(targets, {position}, monoid.combine(before, totals)); };
        return monoid.combine(before, inOrder(count, termAt, put));
    }

    /// Scans the elements from `first + start` on into `local`, from `start` on.
    Values scanChunk(const Values& local, ValueId first, ValueId start, ValueId count) {
        const auto element = [&](ValueId position) { return elementsAt({plus(first, position)}); };
        if (!monoid.scansInGroups) {
            ValueId position;
            return inOrder(
                count, [&](ValueId index) { return element(position = plus(start, index)); },
                [&](const Values& totals) { store(local, {position}, totals); });
        }
        // Elements that need computing get a loop of their own, which can have vectors.
        const bool isComputed = context.function.definedBy(arrays[0].value, ir::Opcode::Build) != nullptr;
        if (isComputed) {
            builder.forEach({count}, [&](const Values& index) {
                const ValueId position = plus(start, index[0]);
                store(local, {position}, element(position));
            });
        }
        const auto term = [&](ValueId position) { return isComputed ? load(local, {position}) : element(position); };
        const ValueId size = builder.index(termsInGroup);
        const auto startOf = [&](ValueId group) { return builder.exactly(ir::Opcode::Multiply, group, size); };
        const ValueId groups = builder.exactly(ir::Opcode::FloorDivide, count, size);
        const Values totals = carry(groups, [&](ValueId group, const Values& before) {
            return scanGroup(local, plus(start, startOf(group)), size, before, term);
        });
        return scanGroup(local, plus(start, startOf(groups)), builder.subtract(count, startOf(groups)), totals, term);
    }

    // Each chunk is scanned on its own, and then put behind the total of those before it. So its last element is just
    // the total that the next one starts from, and a running sum of positive floats never steps back.
    void scanChunks(const Values& results) {
        const ValueId most = builder.index(elementsInRound);
        const Values local = allocate({builder.min(shape[0], most)});
        carry(builder.groups(shape[0], most), [&](ValueId round, const Values& earlier) {
            const ValueId first = builder.exactly(ir::Opcode::Multiply, round, most);
            const Chunks chunks(builder, builder.min(builder.subtract(shape[0], first), most));
            const Values totals = allocate(chunks);
            builder.forEach({chunks.count()}, [&](const Values& chunk) {
                const ValueId start = chunks.positionOf(chunk[0], builder.index(0));
                store(totals, chunk, scanChunk(local, first, start, chunks.lengthOf(chunk[0])));
            });
            const auto exchangeTotals = [&](ValueId chunk, const Values& before) {
                const Values own = load(totals, {chunk});
                store(totals, {chunk}, before);
                return monoid.combine(before, own);
            };
            Values all = carry(chunks.count(), exchangeTotals, earlier);
            builder.forEach({chunks.count()}, [&](const Values& chunk) {
                const Values before = load(totals, chunk);
                builder.forEach({chunks.lengthOf(chunk[0])}, [&](const Values& index) {
                    const ValueId position = chunks.positionOf(chunk[0], index[0]);
                    store(results, {plus(first, position)}, monoid.combine(before, load(local, {position})));
                });
            });
            return all;
        });
    }

    /// Gives the totals of the groups of each level. Those of all but the last are scanned within their own groups.
    std::vector<Values> climbTree() {
        std::vector<Values> levels;
        ValueId length = shape[0];
        for (const int64_t size : groupsOfTree) {
            const ValueId groups = builder.groups(length, builder.index(size));
            const Values totals = allocate({groups});
            builder.forEach({groups}, [&](const Values& group) {
                const ValueId start = builder.exactly(ir::Opcode::Multiply, group[0], builder.index(size));
                const ValueId count = builder.min(builder.subtract(length, start), builder.index(size));
                ValueId position;
                const auto term = [&](ValueId index) {
                    position = plus(start, index);
                    return levels.empty() ? elementsAt({position}) : load(levels.back(), {position});
                };
                store(totals, group, inOrder(count, term, [&](const Values& sofar) {
                          if (!levels.empty()) {
                              store(levels.back(), {position}, sofar);
                          }
                      }));
            });
            levels.push_back(totals);
            length = groups;
        }
        return levels;
    }

    Values foldTree() {
        const Values top = climbTree().back();
        return inOrder(context.function.shapeOf(top[0])[0], [&](ValueId only) { return load(top, {only}); });
    }

    // What comes before an element at each level is put in front of it from the inside out. That is how the totals were
    // made, so a running sum of positive floats never steps back.
    void scanTree(const Values& results) {
        const std::vector<Values> levels = climbTree();
        const ValueId size = builder.index(groupsOfTree.front());
        builder.forEach({builder.groups(shape[0], size)}, [&](const Values& group) {
            std::vector<Values> before;
            ValueId place = group[0];
            for (size_t level = 1; level < levels.size(); ++level) {
                const ValueId siblings = builder.index(groupsOfTree[level]);
                const ValueId isFirst =
                    builder.equal(builder.exactly(ir::Opcode::Modulo, place, siblings), builder.index(0));
                before.push_back(builder.branch(
                    isFirst, [&] { return monoid.identity; },
                    [&] { return load(levels[level - 1], {builder.subtract(place, builder.index(1))}); }));
                place = builder.exactly(ir::Opcode::FloorDivide, place, siblings);
            }
            const ValueId start = builder.exactly(ir::Opcode::Multiply, group[0], size);
            ValueId position;
            const auto put = [&](Values totals) {
                for (const Values& earlier : before) {
                    totals = monoid.combine(earlier, totals);
                }
                store(results, {position}, totals);
            };
            inOrder(
                builder.min(builder.subtract(shape[0], start), size),
                [&](ValueId index) { return elementsAt({position = plus(start, index)}); }, put);
        });
    }

    Context& context;
    ir::Builder& builder;
    const Monoid& monoid;
    const std::vector<Tensor>& arrays;
    Values shape;
};

} // namespace

std::vector<Tensor> foldAlong(Context& context, const Monoid& monoid, const std::vector<Tensor>& arrays, size_t axis) {
    return Folder(context, monoid, arrays).fold(axis);
}

std::vector<Tensor> scanAlong(Context& context, const Monoid& monoid, const std::vector<Tensor>& arrays, size_t axis) {
    return Folder(context, monoid, arrays).scan(axis);
}

} // namespace arrayc::check
