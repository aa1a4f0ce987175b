// The language sums small integers in `i64`, and programs cast pixels to `i32`. Where the ranges of the values show
// that fewer bits hold them, a vector has two or four times the lanes.

#include "ir/walk.h"
#include "lower/lower.h"

namespace arrayc::lower {

using namespace ir;

namespace {

/// Within 32 bits, so that no arithmetic on two of them overflows.
struct Range {
    int64_t low;
    int64_t high;

    [[nodiscard]] bool holds(Range other) const { return low <= other.low && other.high <= high; }
    [[nodiscard]] Range with(Range other) const { return {std::min(low, other.low), std::max(high, other.high)}; }
};

constexpr Range rangeOf32Bits = {INT32_MIN, INT32_MAX};
/// Few instructions work on bytes, so they are no choice.
constexpr std::array<std::pair<Element, Range>, 3> choices = {
    {{Element::U16, {0, UINT16_MAX}}, {Element::I16, {INT16_MIN, INT16_MAX}}, {Element::I32, rangeOf32Bits}}};

std::optional<Range> rangeOfSmall(Element element) {
    switch (element) {
    case Element::Bool:
        return Range{0, 1};
    case Element::I8:
        return Range{INT8_MIN, INT8_MAX};
    case Element::U8:
        return Range{0, UINT8_MAX};
    case Element::I16:
        return Range{INT16_MIN, INT16_MAX};
    case Element::U16:
        return Range{0, UINT16_MAX};
    default:
        return std::nullopt;
    }
}

/// What the operation can give without wrapping. An operation with one operand gets it twice.
std::optional<Range> rangeOfResult(Opcode code, Range left, Range right) {
    // Then a quotient or a shift is the same for signed and unsigned numbers.
    const bool scalesDown = left.low >= 0 && right.low == right.high && right.low > 0;
    switch (code) {
    case Opcode::Add:
        return Range{left.low + right.low, left.high + right.high};
    case Opcode::Subtract:
        return Range{left.low - right.high, left.high - right.low};
    case Opcode::Multiply: {
        const auto [low, high] =
            std::minmax({left.low * right.low, left.low * right.high, left.high * right.low, left.high * right.high});
        return Range{low, high};
    }
    case Opcode::Min:
        return Range{std::min(left.low, right.low), std::min(left.high, right.high)};
    case Opcode::Max:
        return Range{std::max(left.low, right.low), std::max(left.high, right.high)};
    case Opcode::Negate:
        return Range{-left.high, -left.low};
    case Opcode::Abs:
        // Without negative numbers the choice may be unsigned, and `Abs` would take its top bit for a sign.
        return left.low < 0 ? std::optional(Range{0, std::max(-left.low, left.high)}) : std::nullopt;
    case Opcode::FloorDivide:
        return scalesDown ? std::optional(Range{0, left.high / right.low}) : std::nullopt;
    case Opcode::ShiftRight:
        // The narrowest choice has 16 bits.
        return scalesDown && right.low < 16 ? std::optional(Range{0, left.high >> right.low}) : std::nullopt;
    case Opcode::Less:
    case Opcode::LessEqual:
    case Opcode::Equal:
    case Opcode::NotEqual:
        return Range{0, 1};
    default:
        return std::nullopt;
    }
}

class Narrower {
public:
    explicit Narrower(Function& function) : function(function) {}

    std::optional<Values> visit(Builder& builder, const Op& op) {
        if (!isPure(op.code) || op.operands.empty()) {
            return std::nullopt;
        }
        if (op.code == Opcode::Convert) {
            return convert(builder, op);
        }
        const Element own = function.elementOf(op.operands[0]);
        const std::optional<Known> left = find(op.operands.front());
        const std::optional<Known> right = find(op.operands.back());
        const std::optional<Range> range =
            isWide(own) && left && right ? rangeOfResult(op.code, left->range, right->range) : std::nullopt;
        if (!left || !right || !range || !rangeOf32Bits.holds(*range)) {
            return std::nullopt;
        }
        const Range needed = range->with(left->range).with(right->range);
        const Element element =
            std::ranges::find_if(choices, [&](auto one) { return one.second.holds(needed); })->first;
        Values operands = {builder.convert(left->value, element), builder.convert(right->value, element)};
        operands.resize(op.operands.size());
        // A division that is marked exact needs no correction for signs.
        const ValueId narrow = op.code == Opcode::FloorDivide ? builder.exactly(op.code, operands[0], operands[1])
                                                              : builder.apply(op.code, operands);
        const ValueId result = builder.convert(narrow, function.elementOf(op.result()));
        known.insert_or_assign(result, Known{narrow, *range});
        return Values{result};
    }

private:
    /// An equal value, perhaps of a smaller type.
    struct Known {
        ValueId value;
        Range range;
    };

    static bool isWide(Element element) { return element == Element::I32 || element == Element::I64; }

    [[nodiscard]] std::optional<Known> find(ValueId value) const {
        const Element element = function.elementOf(value);
        if (const auto found = known.find(value); found != known.end()) {
            return found->second;
        }
        if (const std::optional<int64_t> number = isWide(element) ? function.integerOf(value) : std::nullopt) {
            const Range range = {*number, *number};
            return rangeOf32Bits.holds(range) ? std::optional(Known{value, range}) : std::nullopt;
        }
        const std::optional<Range> range = rangeOfSmall(element);
        return range ? std::optional(Known{value, *range}) : std::nullopt;
    }

    std::optional<Values> convert(Builder& builder, const Op& op) {
        const std::optional<Known> source = find(op.operands[0]);
        if (!source) {
            return std::nullopt;
        }
        const ValueId result = builder.convert(source->value, function.elementOf(op.result()));
        if (isWide(function.elementOf(result))) {
            known.insert_or_assign(result, *source);
        }
        return Values{result};
    }

    Function& function;
    std::unordered_map<ValueId, Known> known;
};

} // namespace

void narrowIntegers(Function& function) {
    Narrower narrower(function);
    rewrite(function, Function::body, [&](Builder& builder, OpId id) { return narrower.visit(builder, function[id]); });
}

} // namespace arrayc::lower
