#include "check/fold.h"

#include "check/chunks.h"

namespace arrayc::check {

namespace {

/// Appends the loops, on a group of arrays that is treated as one.
class Folder {
public:
    Folder(Context& context, const Monoid& monoid, const std::vector<Tensor>& arrays)
        : context(context), builder(context.builder), monoid(monoid), arrays(arrays), shape(arrays[0].shape()) {}

    std::vector<Tensor> fold(size_t axis) {
        if (shape.size() == 1) {
            return tensorsOf(isChunked() ? foldChunks()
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
        if (isChunked()) {
            scanChunks(results);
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

    /// Combines `count` terms from left to right, and shows each running total to `visit`.
    Values inOrder(ValueId count, AtIndex term, llvm::function_ref<void(const Values&)> visit = nullptr) {
        std::vector<ir::Accumulator> carried;
        for (const ValueId initial : monoid.identity) {
            carried.push_back({.initial = initial});
        }
        return builder.loop(count, ir::Order::Sequential, carried, [&](ValueId index, const Values& totals) {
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

    // Each chunk is scanned on its own, and then put behind the total of those before it. So its last element is just
    // the total that the next one starts from, and a running sum of positive floats never steps back.
    void scanChunks(const Values& results) {
        const Chunks chunks(builder, shape[0]);
        const Values totals = allocate(chunks);
        builder.forEach({chunks.count()}, [&](const Values& chunk) {
            store(totals, chunk, scanLine(results, chunks.lengthOf(chunk[0]), [&](ValueId index) {
                      return Values{chunks.positionOf(chunk[0], index)};
                  }));
        });
        const ValueId later = context.extentFrom(builder.subtract(chunks.count(), builder.index(1)));
        ValueId current;
        const auto totalOf = [&](ValueId chunk) {
            current = chunk;
            return load(totals, {chunk});
        };
        inOrder(later, totalOf, [&](const Values& running) { store(totals, {current}, running); });
        builder.forEach({later}, [&](const Values& previous) {
            const Values before = load(totals, previous);
            const ValueId chunk = builder.exactly(ir::Opcode::Add, previous[0], builder.index(1));
            builder.forEach({chunks.lengthOf(chunk)}, [&](const Values& index) {
                const Values position = {chunks.positionOf(chunk, index[0])};
                store(results, position, monoid.combine(before, load(results, position)));
            });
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
