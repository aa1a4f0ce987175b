// Floats that are added into a large array cannot have a private copy for each thread, and atomic additions of them
// would round differently in each run. Integers do not round. So the nest runs twice: first to find the largest
// exponent among the terms of each element, and then to add the terms in fixed point, with 61 bits below that.

#include "gpu/gpu.h"
#include "gpu/limits.h"
#include "gpu/mapping.h"
#include "schedule/nest.h"

#include <cmath>

namespace arrayc::gpu {

using namespace ir;
using analysis::Scatter;

namespace {

/// From this size on, the private copies that fit are too few to keep a GPU busy.
constexpr int64_t leastElements = 1 << 14;
/// Fewer are over before three more launches are.
constexpr int64_t leastIterations = 1 << 12;
constexpr int64_t fractionBits = 61;
/// A term is cut into limbs of this many bits, so an element can take 2^42 terms: hours of atomic updates.
constexpr int64_t limbBits = 21;
constexpr int64_t limbCount = 3;
constexpr int64_t limbMask = (int64_t{1} << limbBits) - 1;

/// The sums of one array. Where a term is not finite, the first two limbs count those that bring plus and minus
/// infinity, and a NaN counts as both.
class FixedSums {
public:
    FixedSums(Builder& builder, ValueId array)
        : array(array), element(builder.function.elementOf(array)), shape(builder.function.shapeOf(array)),
          mantissaBits(element == Element::F32 ? 23 : 52), notFinite(element == Element::F32 ? 0xFF : 0x7FF),
          largest(builder.allocate(Element::I32, shape)), scales(builder.allocate(Element::I32, shape)),
          limbs(builder.allocate(Element::I64, withAxis(shape, builder.index(limbCount), true))) {}

    void clear(Builder& builder, const Values& indices) const {
        builder.store(largest, indices, builder.convert(builder.index(0), Element::I32));
        for (int64_t limb = 0; limb < limbCount; ++limb) {
            builder.store(limbs, withAxis(indices, builder.index(limb), true), builder.index(0));
        }
    }

    /// Minus zero changes nothing, and leaves the exponent at 0 like no term at all.
    void measure(Builder& builder, const Values& indices, ValueId term) const {
        const ValueId isNeutral = builder.equal(bitsOf(builder, term),
                                                bitsOf(builder, builder.identity(Reducer::Add, Type::scalar(element))));
        const ValueId exponent = builder.max(exponentOf(builder, term), builder.index(1));
        builder.accumulate(Reducer::Max, largest, indices,
                           builder.convert(builder.select(isNeutral, builder.index(0), exponent), Element::I32));
    }

    /// The second run reads a copy of the exponents, since updates are atomic only in an array that a nest never reads.
    void fixScale(Builder& builder, const Values& indices) const {
        builder.store(scales, indices, builder.load(largest, indices));
    }

    void add(Builder& builder, const Values& indices, ValueId term) const {
        const ValueId one = builder.index(1);
        const ValueId scale = builder.convert(builder.load(scales, indices), Element::I64);
        const ValueId exponent = exponentOf(builder, term);
        const ValueId leading = shift(builder, builder.min(exponent, one), mantissaBits);
        const ValueId mantissa = builder.either(
            builder.both(bitsOf(builder, term), builder.index((int64_t{1} << mantissaBits) - 1)), leading);
        const ValueId size = builder.apply(Opcode::ShiftRight, {shift(builder, mantissa, fractionBits - mantissaBits),
                                                                builder.subtract(scale, builder.max(exponent, one))});
        const ValueId sign =
            builder.select(builder.less(bitsOf(builder, term), builder.index(0)), builder.index(-1), one);
        const Values infinities = {builder.invert(builder.less(term, real(builder, INFINITY))),
                                   builder.invert(builder.less(real(builder, -INFINITY), term)), builder.truth(false)};
        for (int64_t limb = 0; limb < limbCount; ++limb) {
            const ValueId part =
                builder.multiply(sign, builder.both(shift(builder, size, -limb * limbBits), builder.index(limbMask)));
            const ValueId added = builder.select(builder.equal(scale, builder.index(notFinite)),
                                                 builder.convert(infinities[limb], Element::I64), part);
            builder.when(builder.apply(Opcode::NotEqual, {added, builder.index(0)}), [&] {
                builder.accumulate(Reducer::Add, limbs, withAxis(indices, builder.index(limb), true), added);
            });
        }
    }

    void finish(Builder& builder, const Values& indices) const {
        const ValueId scale = builder.convert(builder.load(scales, indices), Element::I64);
        builder.when(builder.less(builder.index(0), scale), [&] {
            Values parts;
            for (int64_t limb = 0; limb < limbCount; ++limb) {
                parts.push_back(builder.load(limbs, withAxis(indices, builder.index(limb), true)));
            }
            const auto ifAny = [&](ValueId count, double value) {
                return builder.select(builder.less(builder.index(0), count), real(builder, value), real(builder, 0));
            };
            const ValueId infinite = builder.add(ifAny(parts[0], INFINITY), ifAny(parts[1], -INFINITY));
            const ValueId unit = builder.bitcast(
                builder.convert(shift(builder, scale, mantissaBits), integerOf(bytesOf(element), true)), element);
            const ValueId finite = builder.multiply(
                builder.multiply(join(builder, parts), real(builder, std::ldexp(1, -fractionBits))), unit);
            const ValueId total = builder.select(builder.equal(scale, builder.index(notFinite)), infinite, finite);
            builder.store(array, indices, builder.add(builder.load(array, indices), total));
        });
    }

    ValueId array;
    Element element;
    Values shape;

private:
    /// To the left, or by a negative count to the right.
    static ValueId shift(Builder& builder, ValueId value, int64_t count) {
        return builder.apply(count < 0 ? Opcode::ShiftRight : Opcode::ShiftLeft,
                             {value, builder.index(std::abs(count))});
    }

    ValueId real(Builder& builder, double value) const { return builder.number(Type::scalar(element), value); }

    ValueId bitsOf(Builder& builder, ValueId term) const {
        return builder.convert(builder.bitcast(term, integerOf(bytesOf(element), true)), Element::I64);
    }

    ValueId exponentOf(Builder& builder, ValueId term) const {
        return builder.both(shift(builder, bitsOf(builder, term), -mantissaBits), builder.index(notFinite));
    }

    /// A sum that fits in a word is rounded once. In a larger one, the upper limb hardly cancels with the others.
    ValueId join(Builder& builder, const Values& parts) const {
        const ValueId middle = builder.add(parts[1], shift(builder, parts[0], -limbBits));
        const ValueId high = builder.add(parts[2], shift(builder, middle, -limbBits));
        const ValueId low = builder.either(shift(builder, builder.both(middle, builder.index(limbMask)), limbBits),
                                           builder.both(parts[0], builder.index(limbMask)));
        const ValueId fits = builder.less(builder.apply(Opcode::Abs, {high}), builder.index(limbMask));
        const ValueId upper =
            builder.multiply(builder.convert(high, element), real(builder, std::ldexp(1, 2 * limbBits)));
        return builder.select(fits, builder.convert(builder.add(shift(builder, high, 2 * limbBits), low), element),
                              builder.add(upper, builder.convert(low, element)));
    }

    int64_t mantissaBits;
    int64_t notFinite;
    ValueId largest;
    ValueId scales;
    ValueId limbs;
};

using Step = void (FixedSums::*)(Builder&, const Values&) const;

void forAllElements(Builder& builder, const Op& served, const std::vector<FixedSums>& all, Step step) {
    for (const FixedSums& sums : all) {
        builder.forEach(sums.shape, [&](const Values& indices) { (sums.*step)(builder, indices); });
        builder.last().plan = schedule::helperPlan(served.plan, "serves the version that adds floats in fixed point");
    }
}

/// Appends a copy of the nest that measures its terms, or in the second run adds them and makes its other writes.
Values runPhase(Builder& builder, OpId id, const std::vector<FixedSums>& all, ValueId isSecond) {
    Function& function = builder.function;
    const ValueSet written = analysis::effectsOf(function, id).writes;
    Values results = cloneWhole(builder, id);
    builder.last().plan.purpose = "runs twice, in the version that adds floats in fixed point";
    rewrite(function, builder.last().body(), [&](Builder& here, OpId each) -> std::optional<Values> {
        const Op& op = function[each];
        if (!isAccess(op.code) || !written.contains(op.operands[0])) {
            return std::nullopt;
        }
        const Op& choice = function[here.openBranch(isSecond)];
        const auto sums = std::ranges::find(all, op.operands[0], &FixedSums::array);
        if (sums == all.end()) {
            function[choice.body()].ops.push_back(each);
        } else {
            here.within(choice.regions[0], [&] { sums->add(here, function.indicesOf(op), op.operands.back()); });
            here.within(choice.regions[1], [&] { sums->measure(here, function.indicesOf(op), op.operands.back()); });
        }
        return Values{};
    });
    return results;
}

Values runTwice(Builder& builder, OpId id, const Values& arrays) {
    const Op& loop = builder.function[id];
    std::vector<FixedSums> all;
    for (const ValueId array : arrays) {
        all.emplace_back(builder, array);
    }
    forAllElements(builder, loop, all, &FixedSums::clear);
    Values totals = builder.carry(builder.index(2), initialValuesOf(loop), [&](ValueId phase, const Values&) {
        forAllElements(builder, loop, all, &FixedSums::fixScale);
        return runPhase(builder, id, all, builder.equal(phase, builder.index(1)));
    });
    forAllElements(builder, loop, all, &FixedSums::finish);
    return totals;
}

/// The arrays into which the nest adds floats that may collide, if it can run twice.
Values findFloatSums(Function& function, OpId id, const std::vector<Scatter>& scatters) {
    const ValueSet written = analysis::effectsOf(function, id).writes;
    Values arrays;
    for (const auto& [array, reducer] : scatters) {
        if (reducer == Reducer::Add && isFloat(function.elementOf(array)) && function.typeOf(array).rank > 0) {
            arrays.push_back(array);
        }
    }
    const bool hasRoom = countArrays(function, id) + 2 * std::ssize(arrays) <= mostArrays;
    const auto readsWritten = [&](const Op& op) { return op.code == Opcode::Load && written.contains(op.operands[0]); };
    return hasRoom && !contains(function, id, readsWritten) ? arrays : Values{};
}

} // namespace

void addInFixedPoint(Function& function) {
    const analysis::Scatters scatters = analysis::findScatters(function);
    for (const OpId id : findNests(function)) {
        const Values arrays = findFloatSums(function, id, scattersOf(scatters, id));
        const auto isSmall = [&](ValueId array) {
            return function.constantSizeOf(function.shapeOf(array)).value_or(INT64_MAX) < leastElements;
        };
        if (std::ranges::all_of(arrays, isSmall)) {
            continue;
        }
        replace(function, id, [&](Builder& builder) {
            ValueId size = builder.index(0);
            for (const ValueId array : arrays) {
                size = builder.max(size, builder.product(function.shapeOf(array)));
            }
            const ValueId isLong =
                builder.atMost(builder.index(leastIterations), builder.product(Nest(function, id, scatters).counts()));
            const auto runOnce = [&] { return cloneWhole(builder, id); };
            return builder.branch(
                builder.both(isLong, builder.atMost(builder.index(leastElements), size)),
                [&] { return runTwice(builder, id, arrays); }, runOnce);
        });
    }
    mapNests(function);
}

} // namespace arrayc::gpu
