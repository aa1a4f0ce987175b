#include "schedule/bounds.h"

#include "analysis/prover.h"

namespace arrayc::schedule {

using namespace ir;

namespace {

/// Sums of such numbers do not wrap.
constexpr analysis::Interval tameRange = {-(analysis::Wide{1} << 56), analysis::Wide{1} << 56};
/// As in the dependence test, an index with this factor wraps only after more iterations than can be run.
constexpr int64_t largestFactor = int64_t{1} << 24;
/// A longer stretch is of no use as a constant.
constexpr int64_t largestLongest = int64_t{1} << 26;
/// Up to this length an axis of a buffer is constant even if the array may be shorter.
constexpr int64_t longestConstantRoom = 256;
/// An index that is deeper is a hash or the like.
constexpr int deepestIndex = 24;

/// Interval arithmetic that appends its steps as code.
///
/// The bounds of sums are right modulo 2^64. For an index that is enough: a range that holds one that is in bounds is
/// too short to wrap. But to be compared or divided, a value must be `tame`: made of numbers that cannot wrap.
class BoundsFinder {
public:
    BoundsFinder(Builder& builder, OpId loop)
        : function(builder.function), builder(builder), inside(definedInside(function, loop)),
          symbolic(function, analysis::Arithmetic::Ideal) {
        inside.erase(function.indexOf(function[loop]));
        walk(function, function[loop].body(), [&](OpId id) {
            if (isLoop(function[id].code)) {
                counts[function.indexOf(function[id])] = function[id].operands[0];
            }
        });
    }

    void chooseIteration(ValueId index, ValueId iteration) {
        inside.insert(index);
        copies.set(index, iteration);
    }

    void takeAllIterations(const Op& loop) {
        inside.insert(function.indexOf(loop));
        counts[function.indexOf(loop)] = loop.operands[0];
    }

    ValueId mostOf(ValueId extent, int depth = 0) {
        const Op* op = function.definitionOf(extent);
        if (const ValueId same = invariant(extent); same || op == nullptr || depth == deepestIndex) {
            return same ? same : tamed(of(extent, true, 0)).high;
        }
        const auto ofOperand = [&](size_t position) { return mostOf(op->operands[position], depth + 1); };
        switch (op->code) {
        case Opcode::Size:
        case Opcode::Opaque:
            return ofOperand(0);
        case Opcode::Min:
            return either(Opcode::Min, ofOperand(0), ofOperand(1));
        case Opcode::Max:
            return both(Opcode::Max, ofOperand(0), ofOperand(1));
        case Opcode::Select:
            return both(Opcode::Max, ofOperand(1), ofOperand(2));
        case Opcode::RangeCount:
            return mostOfRange(*op);
        default:
            return tamed(of(extent, true, 0)).high;
        }
    }

    Bounds ofIndex(ValueId index) { return of(index, false, 0); }

    Bounds unite(Bounds first, Bounds second) {
        return {both(Opcode::Min, first.low, second.low), both(Opcode::Max, first.high, second.high)};
    }

    Stretch clamp(Bounds bounds, ValueId extent) {
        const auto reachesEnd = [&] {
            return analysis::Facts(symbolic).proves(symbolic.of(bounds.high) + 1 - symbolic.of(extent));
        };
        if (bounds.low == builder.index(0) && bounds.high && reachesEnd()) {
            bounds = {};
        }
        Stretch stretch = {builder.index(0), extent, function.integerOf(extent)};
        if (bounds.low) {
            stretch.begin = builder.min(builder.max(bounds.low, stretch.begin), extent);
        }
        if (bounds.high) {
            const ValueId last = builder.min(bounds.high, builder.subtract(extent, builder.index(1)));
            stretch.end = builder.max(builder.add(last, builder.index(1)), stretch.begin);
        }
        const analysis::Wide most = bounds.low && bounds.high
                                        ? symbolic.rangeOf(symbolic.of(bounds.high) - symbolic.of(bounds.low)).high + 1
                                        : analysis::Interval::infinite;
        if (most < stretch.longest.value_or(largestLongest)) {
            stretch.longest = std::max<int64_t>(static_cast<int64_t>(std::max<analysis::Wide>(most, 0)), 1);
            stretch.end = builder.add(stretch.begin, lengthOf(builder, stretch));
        }
        return stretch;
    }

private:
    ValueId mostOfRange(const Op& range) {
        const int64_t step = function.integerOf(range.operands[2]).value_or(0);
        const Bounds first = tamed(of(range.operands[0], true, 0));
        const Bounds end = tamed(of(range.operands[1], true, 0));
        const Values widest = step > 0 ? Values{first.low, end.high} : Values{first.high, end.low};
        return step != 0 && widest[0] && widest[1]
                   ? builder.apply(range.code, {widest[0], widest[1], range.operands[2]})
                   : ValueId{};
    }

    ValueId both(Opcode code, ValueId left, ValueId right) {
        return left && right ? builder.apply(code, {left, right}) : ValueId{};
    }

    /// For a minimum's upper end, or a maximum's lower one, either operand will do.
    ValueId either(Opcode code, ValueId left, ValueId right) {
        return !left ? right : !right ? left : both(code, left, right);
    }

    ValueId invariant(ValueId value) {
        return recompute(builder, value, inside, [](const Op& op) { return isPure(op.code); }, copies);
    }

    bool isTame(ValueId value) {
        const analysis::Polynomial& polynomial = symbolic.of(value);
        const analysis::Interval range = symbolic.rangeOf(polynomial);
        return symbolic.isMadeOfSizes(polynomial) || range.within(tameRange) ||
               (range.high <= tameRange.high && analysis::Facts(symbolic).proves(polynomial));
    }

    Bounds tamed(Bounds bounds) {
        return {bounds.low && isTame(bounds.low) ? bounds.low : ValueId{},
                bounds.high && isTame(bounds.high) ? bounds.high : ValueId{}};
    }

    Bounds of(ValueId value, bool mustBeTame, int depth) {
        if (const ValueId same = invariant(value)) {
            return {same, same};
        }
        const auto [entry, isNew] = known.try_emplace({value, mustBeTame});
        if (isNew && depth < deepestIndex) {
            entry->second = compute(value, mustBeTame, depth + 1);
        }
        return entry->second;
    }

    Bounds compute(ValueId value, bool mustBeTame, int depth) {
        const ValueId one = builder.index(1);
        if (const auto count = counts.find(value); count != counts.end()) {
            const ValueId most = both(Opcode::Max, of(count->second, true, depth).high, one);
            return tamed({builder.index(0), both(Opcode::Subtract, most, one)});
        }
        const Op* op = function.definitionOf(value);
        if (op == nullptr || !isPure(op->code) || op->operands.size() < 2) {
            return {};
        }
        if (isPolynomial(op->code)) {
            return ofPolynomial(*op, mustBeTame, depth);
        }
        const Bounds left = of(op->operands[op->operands.size() - 2], true, depth);
        const Bounds right = of(op->operands.back(), true, depth);
        switch (op->code) {
        case Opcode::Min:
            return {both(Opcode::Min, left.low, right.low), either(Opcode::Min, left.high, right.high)};
        case Opcode::Max:
            return {either(Opcode::Max, left.low, right.low), both(Opcode::Max, left.high, right.high)};
        case Opcode::Select:
            return unite(left, right);
        case Opcode::FloorDivide:
        case Opcode::Modulo:
            return ofDivision(*op, left, right);
        default:
            return {};
        }
    }

    Bounds ofDivision(const Op& op, Bounds dividend, Bounds divisors) {
        if (!divisors.low || divisors.low != divisors.high ||
            (!op.exact && symbolic.rangeOf(symbolic.of(divisors.low)).low < 0)) {
            return {};
        }
        // No element is loaded with the result of a division by zero.
        const ValueId one = builder.index(1);
        const ValueId divisor = builder.max(divisors.low, one);
        const Bounds quotient = {both(Opcode::FloorDivide, dividend.low, divisor),
                                 both(Opcode::FloorDivide, dividend.high, divisor)};
        if (op.code == Opcode::FloorDivide) {
            return quotient;
        }
        const ValueId staysInRow =
            quotient.low && quotient.high ? builder.equal(quotient.low, quotient.high) : ValueId{};
        const auto remainder = [&](ValueId end, ValueId otherwise) {
            return staysInRow ? builder.select(staysInRow, builder.apply(Opcode::Modulo, {end, divisor}), otherwise)
                              : otherwise;
        };
        return {remainder(dividend.low, builder.index(0)), remainder(dividend.high, builder.subtract(divisor, one))};
    }

    /// The `end` of `begin + index`, where the index is that of a loop over `end - begin`.
    [[nodiscard]] ValueId endOfRange(ValueId begin, ValueId index) const {
        ValueId count = counts.contains(index) ? counts.at(index) : ValueId{};
        if (const Op* lesser = count ? function.definedBy(count, Opcode::Min) : nullptr) {
            count = lesser->operands[0];
        }
        const Op* length = count ? function.definedBy(count, Opcode::Subtract) : nullptr;
        return length != nullptr && length->operands[1] == begin ? length->operands[0] : ValueId{};
    }

    Bounds ofPolynomial(const Op& op, bool mustBeTame, int depth) {
        const auto operand = [&](size_t position) {
            const Bounds bounds = of(op.operands[position], mustBeTame, depth);
            return mustBeTame ? tamed(bounds) : bounds;
        };
        const Bounds left = operand(0);
        const Bounds right = operand(1);
        const ValueId end = op.code == Opcode::Add && op.exact && left.low != left.high
                                ? endOfRange(op.operands[0], op.operands[1])
                                : ValueId{};
        if (end) {
            return {left.low, both(Opcode::Subtract, tamed(of(end, true, depth)).high, builder.index(1))};
        }
        // With one end unknown, the value could wrap around to beyond the other.
        if (!left.low || !left.high || !right.low || !right.high) {
            return {};
        }
        if (op.code == Opcode::Add) {
            return {builder.add(left.low, right.low), builder.add(left.high, right.high)};
        }
        if (op.code == Opcode::Subtract) {
            return {builder.subtract(left.low, right.high), builder.subtract(left.high, right.low)};
        }
        return left.low == left.high ? scale(right, left) : scale(left, right);
    }

    Bounds scale(Bounds bounds, Bounds factor) {
        const analysis::Polynomial& polynomial = symbolic.of(factor.low);
        const analysis::Interval range = symbolic.rangeOf(polynomial);
        const bool isSize = !polynomial.constant() && symbolic.isMadeOfSizes(polynomial);
        if (factor.low != factor.high || (!isSize && !range.within({-largestFactor, largestFactor})) ||
            (range.low < 0 && range.high > 0)) {
            return {};
        }
        const Bounds scaled = {builder.multiply(bounds.low, factor.low), builder.multiply(bounds.high, factor.low)};
        return range.low >= 0 ? scaled : Bounds{scaled.high, scaled.low};
    }

    Function& function;
    Builder& builder;
    ValueSet inside;
    analysis::Symbolic symbolic;
    /// The count of the loop that each index inside belongs to.
    std::unordered_map<ValueId, ValueId> counts;
    Mapping copies;
    std::map<std::pair<ValueId, bool>, Bounds> known;
};

} // namespace

Box boxReadIn(Builder& builder, OpId loop, const Values& arrays) {
    const Function& function = builder.function;
    std::vector<OpId> loads;
    walk(function, loop, [&](OpId id) {
        if (function[id].code == Opcode::Load && std::ranges::count(arrays, function[id].operands[0]) > 0) {
            loads.push_back(id);
        }
    });
    return boxReadIn(builder, loop, function.shapeOf(arrays.front()), loads);
}

Box boxReadIn(Builder& builder, OpId loop, const Values& shape, const std::vector<OpId>& loads) {
    BoundsFinder finder(builder, loop);
    std::vector<Bounds> all;
    for (const OpId load : loads) {
        for (size_t axis = 0; axis < shape.size(); ++axis) {
            const Bounds own = finder.ofIndex(builder.function[load].operands[axis + 1]);
            if (axis < all.size()) {
                all[axis] = finder.unite(all[axis], own);
            } else {
                all.push_back(own);
            }
        }
    }
    all.resize(shape.size());
    Box box;
    for (const Bounds& bounds : all) {
        box.push_back(finder.clamp(bounds, shape[box.size()]));
    }
    return box;
}

llvm::unique_function<Bounds(ValueId)> boundsInFirstIteration(Builder& builder, OpId loop) {
    BoundsFinder finder(builder, loop);
    finder.chooseIteration(builder.function.indexOf(builder.function[loop]), builder.index(0));
    return [finder = std::move(finder)](ValueId value) mutable { return finder.ofIndex(value); };
}

ValueId mostInAnyIteration(Builder& builder, OpId loop, ValueId extent) {
    if (!definedInside(builder.function, loop).contains(extent)) {
        return extent;
    }
    BoundsFinder finder(builder, loop);
    finder.takeAllIterations(builder.function[loop]);
    return finder.mostOf(extent);
}

ValueId lengthOf(Builder& builder, const Stretch& stretch) {
    const ValueId length = builder.exactly(Opcode::Subtract, stretch.end, stretch.begin);
    return stretch.longest ? builder.min(length, builder.index(*stretch.longest)) : length;
}

ValueId roomFor(Builder& builder, const Stretch& stretch, ValueId extent) {
    if (!stretch.longest) {
        return lengthOf(builder, stretch);
    }
    const ValueId longest = builder.index(*stretch.longest);
    return *stretch.longest <= longestConstantRoom ? longest : builder.min(extent, longest);
}

} // namespace arrayc::schedule
