// A `roll` of a stored array is a pass over memory that only moves elements. If nothing else reads that array, its
// producer can store each element in its later place at once. What is left is a plain copy, which other passes remove.

#include "analysis/symbolic.h"
#include "ir/places.h"
#include "passes/boxes.h"
#include "passes/passes.h"

namespace arrayc::passes {

using namespace ir;

namespace {

/// A nest that stores, at each index, the element of an array that lies `shifts` before it, around the ends.
struct Rotation {
    ValueId array;
    /// One for each axis; none where the index stays.
    Values shifts;

    bool operator==(const Rotation&) const = default;
};

/// Independent loops directly inside one another, which end with one store at their indices.
struct Map {
    OpId store;
    Values indices;
    Values counts;
};

std::optional<Map> matchMap(const Function& function, OpId nest) {
    const auto isMap = [&](const Op& op) {
        return op.code == Opcode::Loop && op.order == Order::Independent && op.results.empty() &&
               op.plan.hold == Hold::Free && !function[op.body()].ops.empty();
    };
    Map map = {nest};
    for (; isMap(function[map.store]); map.store = function[function[map.store].body()].ops.back()) {
        const Op& loop = function[map.store];
        map.indices.push_back(function.indexOf(loop));
        map.counts.push_back(loop.operands[0]);
    }
    const Op& last = function[map.store];
    return !map.indices.empty() && last.code == Opcode::Store && function.indicesOf(last) == map.indices
               ? std::optional(map)
               : std::nullopt;
}

/// Finds the rotation that a nest stores. The array's elements are about to move, so nothing else may see them: the
/// array has no use but one store and the loads of this element, and those and the element have no other use.
class Matcher {
public:
    Matcher(const Function& function, analysis::Symbolic& symbolic, const std::vector<int>& uses, const Map& map)
        : function(function), symbolic(symbolic), uses(uses), indices(map.indices), counts(map.counts) {}

    [[nodiscard]] std::optional<Rotation> match(ValueId element) const {
        const std::optional<Rotation> rotation = ofElement(element, {}, false);
        const int loads = function.definedBy(element, Opcode::If) != nullptr ? 2 : 1;
        return rotation && rotation->shifts != Values(indices.size()) && isUsed(rotation->array, loads + 1) &&
                       function.definedBy(rotation->array, Opcode::Allocate) != nullptr
                   ? rotation
                   : std::nullopt;
    }

private:
    /// Values that this pass has made are not counted.
    [[nodiscard]] bool isUsed(ValueId value, int times) const {
        return value.index < uses.size() && uses[value.index] == times;
    }

    /// Inside a branch on `test`, the index of one axis either `wraps` or does not.
    [[nodiscard]] std::optional<Rotation> ofElement(ValueId element, ValueId test, bool wraps) const {
        if (!isUsed(element, 1)) {
            return std::nullopt;
        }
        if (const Op* branch = function.definedBy(element, Opcode::If); branch != nullptr && !test) {
            const auto ofArm = [&](size_t arm) {
                return ofElement(function[branch->regions[arm]].yields[0], branch->operands[0], arm == 0);
            };
            const std::optional<Rotation> first = branch->results.size() == 1 ? ofArm(0) : std::nullopt;
            return first && first == ofArm(1) ? first : std::nullopt;
        }
        const Op* load = function.definedBy(element, Opcode::Load);
        if (load == nullptr || function.shapeOf(load->operands[0]) != counts) {
            return std::nullopt;
        }
        Rotation rotation = {load->operands[0]};
        for (const ValueId place : function.indicesOf(*load)) {
            const size_t axis = rotation.shifts.size();
            const Op* choice = function.definedBy(place, Opcode::Select);
            const ValueId shift = shiftOf(axis, choice != nullptr ? choice->operands[0] : test);
            const bool rotates = shift && (choice != nullptr ? isPlace(choice->operands[1], axis, shift, true) &&
                                                                   isPlace(choice->operands[2], axis, shift, false)
                                                             : isPlace(place, axis, shift, wraps));
            if (!rotates && place != indices[axis]) {
                return std::nullopt;
            }
            rotation.shifts.push_back(rotates ? shift : ValueId{});
        }
        return rotation;
    }

    /// The shift of a test `index < shift`, if it lies within the axis.
    [[nodiscard]] ValueId shiftOf(size_t axis, ValueId test) const {
        const Op* less = test ? function.definedBy(test, Opcode::Less) : nullptr;
        if (less == nullptr || less->operands[0] != indices[axis]) {
            return {};
        }
        const ValueId shift = less->operands[1];
        const Op* remainder = function.definedBy(shift, Opcode::Modulo);
        const int64_t constant = function.integerOf(shift).value_or(-1);
        const bool isWithin = remainder != nullptr
                                  ? remainder->operands[1] == counts[axis]
                                  : constant >= 0 && constant < function.integerOf(counts[axis]).value_or(0);
        return isWithin ? shift : ValueId{};
    }

    [[nodiscard]] bool isPlace(ValueId place, size_t axis, ValueId shift, bool wraps) const {
        const analysis::Polynomial direct = symbolic.of(indices[axis]) - symbolic.of(shift);
        const analysis::Polynomial wanted = wraps ? direct + symbolic.of(counts[axis]) : direct;
        return (symbolic.of(place) - wanted).constant() == 0;
    }

    const Function& function;
    analysis::Symbolic& symbolic;
    const std::vector<int>& uses;
    const Values& indices;
    const Values& counts;
};

/// The one store to an array, if its nest runs along the whole of each axis and no schedule holds it. Else none.
OpId findProducer(Function& function, std::span<const OpId> ops, ValueId array) {
    const auto runsAlong = [&](const Stretch& stretch, ValueId extent) {
        return stretch.loop && function[stretch.loop].plan.hold == Hold::Free && coversAxis(function, stretch, extent);
    };
    for (const OpId nest : ops) {
        if (const std::optional<Cover> cover = findCover(function, nest, array)) {
            return std::ranges::equal(cover->box, function.shapeOf(array), runsAlong) ? cover->store : OpId{};
        }
    }
    return {};
}

/// Appends the places that the elements at `indices` end up in. Gives none if a shift needs something that the producer
/// does not have yet: that is all that `ops` define, but for arithmetic and the entries of tables.
Values placesFor(Builder& builder, const Values& indices, const Map& map, const Rotation& rotation,
                 std::span<const OpId> ops) {
    const Function& function = builder.function;
    ValueSet later;
    for (const OpId op : ops) {
        later.merge(definedInside(function, op));
        later.insert(function[op].results.begin(), function[op].results.end());
    }
    Mapping known;
    for (size_t axis = 0; axis < indices.size(); ++axis) {
        if (!rotation.shifts[axis]) {
            known.set(map.indices[axis], indices[axis]);
        }
    }
    const auto isRepeatable = [&](const Op& op) {
        if (op.code != Opcode::Load || op.operands.size() != 2 ||
            function.definedBy(op.operands[0], Opcode::Table) == nullptr) {
            return isPure(op.code);
        }
        const size_t axis = std::ranges::find(map.indices, op.operands[1]) - map.indices.begin();
        return axis < indices.size() && map.counts[axis] == function.shapeOf(op.operands[0])[0];
    };
    Values places = indices;
    for (size_t axis = 0; axis < indices.size(); ++axis) {
        if (rotation.shifts[axis]) {
            const ValueId shift = recompute(builder, rotation.shifts[axis], later, isRepeatable, known);
            if (!shift) {
                return {};
            }
            const ValueId moved = builder.exactly(Opcode::Add, indices[axis], shift);
            places[axis] = builder.exactly(Opcode::Modulo, moved, map.counts[axis]);
        }
    }
    return places;
}

/// The last of the operations is the nest of the map.
bool moveToProducer(Function& function, analysis::Symbolic& symbolic, const std::vector<int>& uses, const Map& map,
                    std::span<const OpId> ops) {
    const std::optional<Rotation> rotation =
        Matcher(function, symbolic, uses, map).match(function[map.store].operands.back());
    if (!rotation) {
        return false;
    }
    const std::span since(std::ranges::find(ops, function[rotation->array].definition), ops.end());
    const OpId producer =
        since.empty() ? OpId{} : findProducer(function, since.first(since.size() - 1), rotation->array);
    if (!producer) {
        return false;
    }
    Values places;
    insertBefore(function, producer, [&](Builder& builder) {
        places = placesFor(builder, function.indicesOf(function[producer]), map, *rotation, since);
    });
    if (places.empty()) {
        return false;
    }
    std::ranges::copy(places, function[producer].operands.begin() + 1);
    insertBefore(function, map.store, [&](Builder& builder) {
        function[map.store].operands.back() = builder.load(rotation->array, map.indices);
    });
    return true;
}

} // namespace

bool storeRotated(Function& function) {
    std::vector<RegionId> regions = {Function::body};
    walk(function, Function::body,
         [&](OpId id) { regions.insert(regions.end(), function[id].regions.begin(), function[id].regions.end()); });
    analysis::Symbolic symbolic(function, analysis::Arithmetic::Wrapping);
    const std::vector<int> uses = countUses(function);
    bool changed = false;
    for (const RegionId region : regions) {
        const std::vector<OpId> ops = function[region].ops;
        for (size_t count = 1; count <= ops.size(); ++count) {
            const std::optional<Map> map = matchMap(function, ops[count - 1]);
            changed = (map && moveToProducer(function, symbolic, uses, *map, std::span(ops).first(count))) || changed;
        }
    }
    return changed;
}

} // namespace arrayc::passes
