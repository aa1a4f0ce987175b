#include "ir/opcode.h"

#include <algorithm>
#include <array>

namespace arrayc::ir {
namespace {

using enum Opcode;
using enum Typing;

constexpr std::array table = {
    OpcodeInfo{Add, "add", 2, Same, 1},
    OpcodeInfo{Subtract, "subtract", 2, Same, 1},
    OpcodeInfo{Multiply, "multiply", 2, Same, 1},
    OpcodeInfo{Divide, "divide", 2, Same, 6},
    OpcodeInfo{FloorDivide, "floor_divide", 2, Same, 20},
    OpcodeInfo{Modulo, "modulo", 2, Same, 20},
    OpcodeInfo{Min, "min", 2, Same, 1},
    OpcodeInfo{Max, "max", 2, Same, 1},
    OpcodeInfo{And, "and", 2, Same, 1},
    OpcodeInfo{Or, "or", 2, Same, 1},
    OpcodeInfo{Xor, "xor", 2, Same, 1},
    OpcodeInfo{ShiftLeft, "shift_left", 2, Same, 1},
    OpcodeInfo{ShiftRight, "shift_right", 2, Same, 1},
    OpcodeInfo{Copysign, "copysign", 2, Same, 1},
    OpcodeInfo{Negate, "negate", 1, Same, 1},
    OpcodeInfo{Not, "not", 1, Same, 1},
    OpcodeInfo{Abs, "abs", 1, Same, 1},
    OpcodeInfo{Sqrt, "sqrt", 1, Same, 8},
    OpcodeInfo{RsqrtEstimate, "rsqrt_estimate", 1, Same, 1},
    OpcodeInfo{Floor, "floor", 1, Same, 1},
    OpcodeInfo{Ceil, "ceil", 1, Same, 1},
    OpcodeInfo{Round, "round", 1, Same, 1},
    OpcodeInfo{Trunc, "trunc", 1, Same, 1},
    OpcodeInfo{Popcount, "popcount", 1, Same, 2},
    OpcodeInfo{MultiplyAdd, "multiply_add", 3, Same, 1},
    OpcodeInfo{Fma, "fma", 3, Same, 1},
    OpcodeInfo{SaturatingMultiply, "saturating_multiply", 2, Same, 3},
    OpcodeInfo{RangeCount, "range_count", 3, Same, 3},
    OpcodeInfo{Size, "size", 1, Same, 0},
    OpcodeInfo{Opaque, "opaque", 1, Same, 0},
    OpcodeInfo{Call, "call", -1, Same, 20},
    OpcodeInfo{Less, "less", 2, Predicate, 1},
    OpcodeInfo{LessEqual, "less_equal", 2, Predicate, 1},
    OpcodeInfo{Equal, "equal", 2, Predicate, 1},
    OpcodeInfo{NotEqual, "not_equal", 2, Predicate, 1},
    OpcodeInfo{InRange, "in_range", 2, Predicate, 1},
    OpcodeInfo{HasFma, "has_fma", 0, Given, 0},
    OpcodeInfo{KnownAtLeast, "known_at_least", 2, Predicate, 0},
    OpcodeInfo{Select, "select", 3, Given, 1},
    OpcodeInfo{Convert, "convert", 1, Given, 1},
    OpcodeInfo{Bitcast, "bitcast", 1, Given, 0},
    OpcodeInfo{Complex, "complex", 2, Given, 0},
    OpcodeInfo{Real, "real", 1, Given, 0},
    OpcodeInfo{Imaginary, "imaginary", 1, Given, 0},
    OpcodeInfo{Broadcast, "broadcast", 1, Given, 1},
    OpcodeInfo{LaneNumbers, "lane_numbers", 0, Given, 0},
    OpcodeInfo{Lanes, "lanes", 1, Given, 1},
    OpcodeInfo{AnyLane, "any_lane", 1, Given, 1},
    OpcodeInfo{Build, "build", -1, Given, 1},
    OpcodeInfo{Allocate, "allocate", -1, Given, 20},
    OpcodeInfo{View, "view", -1, Given, 0},
    OpcodeInfo{Table, "table", -1, Given, 0},
    OpcodeInfo{Load, "load", -1, Given, 1},
    OpcodeInfo{Store, "store", -1, Given, 1},
    OpcodeInfo{Accumulate, "accumulate", -1, Given, 3},
    OpcodeInfo{Sort, "sort", 3, Given, 2000},
    OpcodeInfo{ArgSort, "argsort", 3, Given, 2000},
    OpcodeInfo{Detach, "detach", 1, Given, 0},
    OpcodeInfo{Snapshot, "snapshot", 4, Given, 1},
    OpcodeInfo{Address, "address", 1, Given, 0},
    OpcodeInfo{Free, "free", 1, Given, 10},
    OpcodeInfo{Read, "read", 4, Given, 1},
    OpcodeInfo{Write, "write", 5, Given, 1},
    OpcodeInfo{ReadRun, "read_run", 3, Given, 1},
    OpcodeInfo{WriteRun, "write_run", -1, Given, 1},
    OpcodeInfo{AtomicAdd, "atomic_add", 3, Given, 10},
    OpcodeInfo{CompareExchange, "compare_exchange", 4, Given, 10},
    OpcodeInfo{Prefetch, "prefetch", 2, Given, 1},
    OpcodeInfo{Fence, "fence", 0, Given, 20},
    OpcodeInfo{Barrier, "barrier", 0, Given, 20},
    OpcodeInfo{DeviceCall, "device_call", -1, Given, 100},
    OpcodeInfo{Extern, "extern", -1, Given, 100},
    OpcodeInfo{Check, "check", -1, Given, 1},
    OpcodeInfo{Enter, "enter", 0, Given, 0},
    OpcodeInfo{Print, "print", -1, Given, 1000},
    OpcodeInfo{Trace, "trace", -1, Given, 10},
    OpcodeInfo{If, "if", 1, Given, 1},
    OpcodeInfo{Loop, "loop", -1, Given, 1},
    OpcodeInfo{While, "while", -1, Given, 1},
    OpcodeInfo{Parallel, "parallel", 1, Given, 1},
    OpcodeInfo{Launch, "launch", -1, Given, 1},
};
/// In the order of `Reducer`, from its second.
constexpr std::array reducerOpcodes = {Add, Multiply, Min, Max, And, Or, Xor};

static_assert(table.size() == static_cast<size_t>(Launch) + 1);
static_assert(std::ranges::is_sorted(table, {}, &OpcodeInfo::code));

} // namespace

const OpcodeInfo& infoOf(Opcode code) {
    return table[static_cast<size_t>(code)];
}

std::optional<Opcode> opcodeNamed(std::string_view name) {
    const auto* found = std::ranges::find(table, name, &OpcodeInfo::name);
    return found == table.end() ? std::nullopt : std::optional(found->code);
}

Opcode opcodeOf(Reducer reducer) {
    return reducerOpcodes.at(static_cast<size_t>(reducer) - 1);
}

std::optional<Reducer> reducerOf(Opcode code) {
    const auto* found = std::ranges::find(reducerOpcodes, code);
    return found == reducerOpcodes.end() ? std::nullopt
                                         : std::optional(static_cast<Reducer>(found - reducerOpcodes.begin() + 1));
}

} // namespace arrayc::ir
