#pragma once

#include "ir/function.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <array>

namespace arrayc::ir {

/// One more result of a loop.
struct Accumulator {
    Reducer reducer = Reducer::Carried;
    ValueId initial;
};

/// Appends operations to a region, folding those on constants.
class Builder {
public:
    Builder(Function& function, RegionId region, Span span = {}) : function(function), region(region), span(span) {}

    Function& function;
    RegionId region;
    /// Given to each new operation.
    Span span;

    ValueId index(int64_t number) { return function.constant(Type::scalar(Element::I64), number); }
    ValueId truth(bool holds) { return function.constant(Type::scalar(Element::Bool), holds ? 1 : 0); }
    /// A constant of any numeric type.
    ValueId number(Type type, double value);
    /// What changes nothing when the reducer combines it.
    ValueId identity(Reducer reducer, Type type);

    OpId append(Op op);
    /// Appends an operation with one result, unless it folds.
    ValueId produce(Op op, Type type);
    /// A pure operation whose type follows from its operands.
    ValueId apply(Opcode code, Values operands);
    /// Integer arithmetic that is known not to wrap.
    ValueId exactly(Opcode code, ValueId left, ValueId right);
    ValueId add(ValueId left, ValueId right) { return apply(Opcode::Add, {left, right}); }
    ValueId subtract(ValueId left, ValueId right) { return apply(Opcode::Subtract, {left, right}); }
    ValueId multiply(ValueId left, ValueId right) { return apply(Opcode::Multiply, {left, right}); }
    ValueId floorDivide(ValueId left, ValueId right) { return apply(Opcode::FloorDivide, {left, right}); }
    ValueId min(ValueId left, ValueId right) { return apply(Opcode::Min, {left, right}); }
    ValueId max(ValueId left, ValueId right) { return apply(Opcode::Max, {left, right}); }
    ValueId atMost(ValueId left, ValueId right) { return apply(Opcode::LessEqual, {left, right}); }
    ValueId less(ValueId left, ValueId right) { return apply(Opcode::Less, {left, right}); }
    ValueId equal(ValueId left, ValueId right) { return apply(Opcode::Equal, {left, right}); }
    ValueId both(ValueId left, ValueId right) { return apply(Opcode::And, {left, right}); }
    ValueId either(ValueId left, ValueId right) { return apply(Opcode::Or, {left, right}); }
    ValueId invert(ValueId operand) { return apply(Opcode::Not, {operand}); }
    ValueId select(ValueId condition, ValueId yes, ValueId no) { return apply(Opcode::Select, {condition, yes, no}); }
    /// How many groups of `size` cover `count`; both are positive, or `count` is 0.
    ValueId groups(ValueId count, ValueId size);
    /// The product of extents, which saturates.
    ValueId product(std::span<const ValueId> extents);
    /// Which element the indices choose, in row-major order. It is `exact` if an array of that shape exists.
    ValueId position(const Values& shape, const Values& indices, bool exact = false);
    ValueId complex(ValueId real, ValueId imaginary);
    /// The real and imaginary parts of a number of any type.
    std::array<ValueId, 2> parts(ValueId number);
    /// Nothing converts a complex number to another kind.
    ValueId convert(ValueId operand, Element element);
    ValueId bitcast(ValueId operand, Element element);
    /// One step of each reduction: the totals, combined with the values that come after them. A term that
    /// `fuseMultiplyAdds` has marked as a product is added with one rounding.
    Values combine(std::span<const Reducer> reducers, const Values& totals, const Values& values);
    ValueId combine(Reducer reducer, ValueId total, ValueId value);

    ValueId allocate(Element element, Values shape, std::string name = {});
    /// How many elements from the array's pointer this one lies.
    ValueId offset(ValueId array, const Values& indices);
    ValueId load(ValueId array, const Values& indices = {});
    void store(ValueId array, const Values& indices, ValueId value);
    void accumulate(Reducer reducer, ValueId array, const Values& indices, ValueId value);
    /// Accumulates if there is a reducer, and else stores.
    void write(std::optional<Reducer> reducer, ValueId array, const Values& indices, ValueId value);
    void check(ValueId condition, Status status, std::string message, const Values& numbers = {});

    /// Runs `fill` with this builder appending to another region.
    void within(RegionId other, llvm::function_ref<void()> fill);
    /// Appends the operations of a region that no operation holds.
    void splice(RegionId source);
    /// Runs `fill` with this builder inserting before the operation at `position` of its region.
    void insertAt(size_t position, llvm::function_ref<void()> fill);
    Values branch(ValueId condition, llvm::function_ref<Values()> then, llvm::function_ref<Values()> otherwise);
    void when(ValueId condition, llvm::function_ref<void()> then);
    /// `body` takes the index and the carried values, and gives what the region yields.
    Values loop(ValueId count, Order order, std::span<const Accumulator> accumulators,
                llvm::function_ref<Values(ValueId, const Values&)> body);
    /// A sequential loop that hands values from each iteration to the next.
    Values carry(ValueId count, const Values& initial, llvm::function_ref<Values(ValueId, const Values&)> body);
    /// Independent loops over every index of `shape`.
    void forEach(const Values& shape, llvm::function_ref<void(const Values&)> body);

    /// The last operation of the region, such as the loop that was just appended.
    Op& last() { return function[function[region].ops.back()]; }
    /// Appends a loop with an empty region and no results.
    OpId openLoop(Opcode code, ValueId count, Order order);
    /// Appends an `If` with empty regions and no results.
    OpId openBranch(ValueId condition);
};

/// A shape or its indices with one more axis, either first or last.
Values withAxis(Values values, ValueId added, bool isLast);

/// Gives a loop one more result, and its region one more parameter, which is returned. The caller adds the yield.
ValueId addAccumulator(Function& function, OpId loop, Accumulator accumulator);

} // namespace arrayc::ir
