#pragma once

#include "ir/type.h"

#include <cstdint>
#include <optional>
#include <string_view>

namespace arrayc::ir {

/// Scalar operations work lane by lane on vectors. They never fail: what the language calls an error is a `Check`.
enum class Opcode : uint8_t {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// Of integers, rounding down. A zero divisor gives the dividend or 0, and the remainder 0.
    FloorDivide,
    Modulo,
    /// These two propagate NaN.
    Min,
    Max,
    And,
    Or,
    Xor,
    /// The count is taken as unsigned, and a large one shifts everything out.
    ShiftLeft,
    ShiftRight,
    Copysign,
    Negate,
    Not,
    Abs,
    Sqrt,
    /// `1 / sqrt(x)` of a normal `f32`, to 11 bits. A CPU gives the same in a vector of any size.
    RsqrtEstimate,
    Floor,
    Ceil,
    Round,
    Trunc,
    Popcount,
    /// `a * b + c`, rounded once if the target can do that.
    MultiplyAdd,
    /// `a * b + c`, always rounded once.
    Fma,
    /// The product of two non-negative `i64`, or the largest `i64`.
    SaturatingMultiply,
    /// `(low, high, step)`: how many values the range has, or the largest `i64`.
    RangeCount,
    /// Its operand, which is known to be between 0 and `maximumExtent`.
    Size,
    /// Its operand, which the checker must not take for a constant.
    Opaque,
    /// The math function `text` of the module.
    Call,
    Less,
    LessEqual,
    Equal,
    NotEqual,
    /// `(index, extent)`: whether `0 <= index < extent`.
    InRange,
    HasFma,
    /// `(x, limit)`: whether the compiler can show that the float is never below the constant.
    KnownAtLeast,
    Select,
    Convert,
    Bitcast,
    /// `(real, imaginary)`, and the two parts of one. Complex values can also be added, subtracted, multiplied,
    /// negated, selected and kept in arrays, until `splitComplex` removes them.
    Complex,
    Real,
    Imaginary,
    /// A vector with the operand in each lane.
    Broadcast,
    /// The vector 0, 1, 2, ...
    LaneNumbers,
    /// The operand's lanes from `number` on, as many as the result has.
    Lanes,
    /// Whether any lane is true.
    AnyLane,

    // The first operands of these four are the extents of the array that they define. Arrays are row-major,
    // but for a `View` with strides.

    /// An immutable array. The region takes one index for each axis and yields the element. It writes nothing outside
    /// itself, and sees memory as it is where the operation stands.
    Build,
    /// A mutable array, undefined at first, that lives until the end of its region.
    Allocate,
    /// `(extents, pointer)` or `(extents, strides, pointer)`: memory that came from elsewhere; see `Role`. Strides
    /// count elements, and the pointer is that of the element whose indices are 0.
    View,
    /// `(extents, elements)`: an immutable array of constants.
    Table,

    /// `(array, indices)`. Accesses are not checked.
    Load,
    /// `(array, indices, value)`
    Store,
    /// `(array, indices, value)`: combines the value with the element, by the one reducer.
    Accumulate,
    /// `(array, rows, length)`: sorts each row of the last axis, stably and with NaN last.
    Sort,
    /// The same for an `i64` array whose low bits hold elements of the type `number`. In place of each element that
    /// `Sort` would give, it gives where in its row that one was.
    ArgSort,
    /// `(array)`: the pointer of an `Allocate`, which then lives on until a `View` adopts it.
    Detach,
    /// `(condition, pointer, bytes, below)`: if the condition holds, the same place in a copy that lasts for the whole
    /// call, else the pointer. What is copied starts `below` bytes before the pointer.
    Snapshot,
    /// `(array)`: where it lies, as a `u64`.
    Address,
    /// `(array)`: gives back its memory.
    Free,
    /// `(array, offset, stride, mask)`: a `Load` from a flat array. Lane `k` is at `offset + k * stride`, unless
    /// the offset is a vector.
    Read,
    /// `(array, offset, stride, mask, value)`
    Write,
    /// `(array, offset, stride)`: a `Read` in all lanes for each result, each one element further on than the last.
    ReadRun,
    /// `(array, offset, stride, values)`
    WriteRun,
    /// `(array, offset, value)`: adds an integer of 32 or 64 bits, even while other threads do.
    AtomicAdd,
    /// `(array, offset, expected, wanted)`: gives the aligned word that holds the element, and replaces it at once if
    /// it is as expected.
    CompareExchange,
    /// `(array, offset)`: asks for that cache line, which may lie outside the array.
    Prefetch,
    /// Orders streamed writes before later ones.
    Fence,
    /// Waits for all threads of the block, and for their writes.
    Barrier,
    /// Calls the function `text` of the device runtime, which may fail. The last `number` operands go as one array.
    DeviceCall,

    /// `(guard, arguments)`: calls the C function `text` in the lanes where the guard holds; a scalar guard is true. It
    /// has no effects, but may trap on arguments that the program would not have given it.
    Extern,
    /// `(guard, condition, numbers)`: if the guard holds and the condition does not, the function fails with `status`
    /// and the message `text`, in which `%d` or `%u` stands for each of at most two numbers.
    Check,
    /// Marks the end of the checks of the arguments. An array that is loaded from before it is read as the caller
    /// passed it.
    Enter,
    /// Prints `text`, or `(array, extents)`, or with neither ends the line.
    Print,
    /// `(guard, value)` or `(guard, begin, end)`: prints `text` and the numbers, in the lanes where the guard holds.
    /// Unlike `Print` it has no place in the order of effects, so it changes what no check or schedule allows.
    Trace,

    /// `(condition)`, with two regions.
    If,
    /// `(count, initial values)`. The region takes the index, from 0, and one value for each result; see `Reducer`.
    Loop,
    /// A sequential `Loop` whose region yields one more value: whether to go on.
    While,
    /// `(count)`: runs the region, which takes `begin` and `end`, on ranges that cover `0..count`, on any threads.
    Parallel,
    /// `(blocks)`: runs the region, which takes the numbers of a block and of a thread in it, on a device. Once that
    /// has become the kernel `number`, its arguments follow instead.
    Launch,
};

/// A run has a power of two of elements, and no more than lanes; or at most this many, and then as many as its stride.
constexpr int64_t longestDenseRun = 4;

/// How the type of the result follows from the operands.
enum class Typing : uint8_t { Same, Predicate, Given };

struct OpcodeInfo {
    Opcode code;
    std::string_view name;
    /// -1 if it varies.
    int operands;
    Typing typing;
    /// Roughly the cycles that it keeps a core busy, without its regions.
    int cost;
};

const OpcodeInfo& infoOf(Opcode code);
std::optional<Opcode> opcodeNamed(std::string_view name);

/// Whether the result depends on the operands alone, so that the operation can be moved, shared or dropped.
constexpr bool isPure(Opcode code) {
    return code <= Opcode::AnyLane;
}
/// Whether the operation is a sum, a difference or a product.
constexpr bool isPolynomial(Opcode code) {
    return code <= Opcode::Multiply;
}

constexpr bool commutes(Opcode code) {
    using enum Opcode;
    return code == Add || code == Multiply || (code >= Min && code <= Xor) || code == SaturatingMultiply ||
           code == Equal || code == NotEqual;
}
constexpr bool definesArray(Opcode code) {
    return code >= Opcode::Build && code <= Opcode::Table;
}
constexpr bool isAccess(Opcode code) {
    return code >= Opcode::Load && code <= Opcode::Accumulate;
}
/// Whether the operation is made only once loops are scheduled, or only in the math functions.
constexpr bool isLowered(Opcode code) {
    using enum Opcode;
    return (code >= Broadcast && code <= AnyLane) || (code >= Free && code <= DeviceCall) || code == Snapshot ||
           code >= Parallel || code == HasFma || code == KnownAtLeast || code == RsqrtEstimate;
}

constexpr bool sorts(Opcode code) {
    return code == Opcode::Sort || code == Opcode::ArgSort;
}

constexpr bool isLoop(Opcode code) {
    return code == Opcode::Loop || code == Opcode::While;
}

/// What a loop does with a value that its region yields. A `Carried` one goes to the next iteration. The others are
/// combined with each other and with the initial value, in any grouping, and the region does not use its parameter.
/// `ArgMin` and `ArgMax` are followed by a `Position`, the lowest one that came with the best value.
enum class Reducer : uint8_t { Carried, Add, Multiply, Min, Max, And, Or, Xor, ArgMin, ArgMax, Position };

/// Whether it is `ArgMin`, `ArgMax` or the `Position` that goes with one.
constexpr bool isOfPair(Reducer reducer) {
    return reducer >= Reducer::ArgMin;
}

/// The operation of a reducer from `Add` to `Xor`.
Opcode opcodeOf(Reducer reducer);
/// Nothing if the operation is none of those.
std::optional<Reducer> reducerOf(Opcode code);

/// Whether every grouping gives the same result.
constexpr bool isExact(Reducer reducer, Element element) {
    return reducer != Reducer::Carried && (!isInexact(element) || reducer >= Reducer::Min);
}

/// What is known of the iterations of a `Loop`. All but a sequential loop may run in any order, once updates of one
/// element by `Accumulate` are kept apart. A `Claimed` loop is a `parfor` that is still to be checked.
enum class Order : uint8_t { Sequential, Independent, Claimed };

/// Whose memory a `View` shows. An input never changes, and an adopted array is freed like an allocated one.
enum class Role : uint8_t { Input, Inout, Output, Adopted };

/// `Strict` fuses nothing. `Fast` may also multiply by reciprocals, and regroup the sums of a `for`.
enum class FloatMode : uint8_t { Strict, Default, Fast };

/// The statuses of the C interface.
enum class Status : uint8_t { Ok, Argument, Shape, Index, Arithmetic, Assert, Memory, Device };

} // namespace arrayc::ir
