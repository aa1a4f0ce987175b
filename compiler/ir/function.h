#pragma once

// The IR. A function is a region: parameters, operations in order, and the values that it yields. Operations such as
// `If` and `Loop` hold regions of their own. Each value is defined once, and can be used later in its region and in
// the regions nested there. Constants belong to no region. Control flow carries only scalars and vectors; an array
// value names a piece of memory, and no two name the same piece while one of them is written.
//
// The checker makes array IR, in which each array expression is a `Build`. The passes turn that into loop IR, which
// has only `Allocate`, `Loop` and `Store`. Lowering ends with flat vector accesses. `opcode.h` lists the operations.

#include "ir/opcode.h"
#include "ir/plan.h"
#include "ir/signature.h"

#include <algorithm>
#include <deque>
#include <map>
#include <span>
#include <tuple>
#include <utility>

namespace arrayc::ir {

using ValueId = Id<struct ValueTag>;
using OpId = Id<struct OpTag>;
using RegionId = Id<struct RegionTag>;
using Values = std::vector<ValueId>;

struct Value {
    Type type;
    /// None for a constant or a parameter.
    OpId definition;
    /// Of a constant, in every lane: an integer extended to 64 bits, or the bits of a float. A complex
    /// constant has the bits of its real part, and the imaginary part 0.
    std::optional<uint64_t> bits;
};

struct Op {
    Opcode code{};
    Span span;
    Values operands;
    Values results;
    std::vector<RegionId> regions;
    /// One for each result of a loop, or the one of an `Accumulate`.
    std::vector<Reducer> reducers;
    Order order = Order::Sequential;
    Role role = Role::Input;
    Status status = Status::Ok;
    /// Integer arithmetic that cannot wrap, a division or widening of no negative, or a float that cannot saturate.
    bool exact = false;
    /// Float arithmetic that must be rounded as it stands, and not be fused with its neighbours.
    bool strict = false;
    /// A `Write` that is aligned to its size and goes past the caches.
    bool streamed = false;
    /// What a `Store` asks for. Lowering decides on `streamed`.
    Streaming streaming = Streaming::Never;
    /// An `Allocate` on the stack.
    bool onStack = false;
    /// An `Allocate` that the threads of a block share.
    bool shared = false;
    /// An `If` of a kernel that goes on with its second region when a check fails in its first.
    bool catches = false;
    int number = 0;
    /// Of an operation that defines an array, its name in the source, if any. Of a loop whose variable counts up
    /// by 1 from `number`, the name of that. Of a `Parallel`, its stage.
    std::string text;
    /// Of a loop or a `Build`. An `Allocate` may have a purpose.
    Plan plan;

    [[nodiscard]] ValueId result() const { return results.front(); }
    [[nodiscard]] RegionId body() const { return regions.front(); }
};

struct Region {
    Values parameters;
    std::vector<OpId> ops;
    Values yields;
};

/// What a pass did or could not do, for `--explain`.
struct Remark {
    enum class Kind : uint8_t {
        /// The stage `subject` is computed at its uses. `detail` is its name, unless it is only part of an expression.
        Inlined,
        /// It is not, for the reason `detail`.
        Stored,
        /// The array `subject` is computed in the memory of the array `detail`.
        Placed,
        /// The array `subject` has become values in registers.
        Promoted,
        /// What `detail` describes has left the loop `subject`.
        Hoisted,
        /// The loop `subject` was not fused with an earlier one, for the reason `detail`.
        Apart,
        /// The loop `subject` is gone: its `detail` iterations are written out.
        Unrolled,
        /// The stage `subject` is the version of a nest for the condition `detail`.
        Guarded,
        /// A step of the loop `subject` takes `detail` lanes.
        Lanes,
        /// The loop `subject` has stores that go past the caches.
        Streamed,
    };

    Kind kind{};
    Span span;
    std::string subject;
    std::string detail;
};

/// References to values, operations and regions stay valid as more are added.
class Function {
public:
    /// The body has a parameter for each slot of an export. A math function has only the name.
    Signature signature;
    FloatMode floatMode = FloatMode::Default;
    /// Whether threads are to report their shares of loops.
    bool traces = false;
    std::vector<Remark> remarks;
    static constexpr RegionId body{0};

    Value& operator[](ValueId id) { return values[id.index]; }
    Op& operator[](OpId id) { return ops[id.index]; }
    Region& operator[](RegionId id) { return regions[id.index]; }
    const Value& operator[](ValueId id) const { return values[id.index]; }
    const Op& operator[](OpId id) const { return ops[id.index]; }
    const Region& operator[](RegionId id) const { return regions[id.index]; }

    RegionId addRegion();
    /// The operation is in no region yet. It becomes the definition of the results that it has.
    OpId addOp(Op op);
    ValueId addResult(OpId op, Type type);
    ValueId addParameter(RegionId region, Type type);
    /// Equal constants are one value. `bits` are cut to the type.
    ValueId constant(Type type, uint64_t bits);

    [[nodiscard]] size_t valueCount() const { return values.size(); }
    [[nodiscard]] size_t opCount() const { return ops.size(); }
    [[nodiscard]] Type typeOf(ValueId value) const { return (*this)[value].type; }
    [[nodiscard]] Element elementOf(ValueId value) const { return typeOf(value).element; }
    [[nodiscard]] bool isConstant(ValueId value) const { return (*this)[value].bits.has_value(); }
    /// The value of an integer or `bool` constant.
    [[nodiscard]] std::optional<int64_t> integerOf(ValueId value) const;
    [[nodiscard]] std::optional<double> floatOf(ValueId value) const;
    /// Null for a constant or a parameter.
    [[nodiscard]] const Op* definitionOf(ValueId value) const;
    /// Null unless an operation with this code defines the value.
    [[nodiscard]] const Op* definedBy(ValueId value, Opcode code) const;
    [[nodiscard]] Values shapeOf(ValueId array) const;
    /// None, unless it is a `View` with strides.
    [[nodiscard]] Values stridesOf(ValueId array) const;
    /// The number of elements, if every extent is a constant.
    [[nodiscard]] std::optional<int64_t> constantSizeOf(std::span<const ValueId> shape) const;
    /// Of a `Load`, `Store` or `Accumulate`.
    [[nodiscard]] Values indicesOf(const Op& access) const;
    /// Which element the indices choose, in row-major order, if the shape is constant and they are, and within it.
    [[nodiscard]] std::optional<int64_t> constantPositionOf(ValueId array, const Values& indices) const;
    [[nodiscard]] std::optional<int64_t> constantPositionOf(const Op& access) const;
    [[nodiscard]] bool isMutable(ValueId array) const;
    /// Whether the reduction of a sequential loop may be taken in any grouping.
    [[nodiscard]] bool mayRegroup(Reducer reducer, Element element) const;
    /// The index of a loop.
    [[nodiscard]] ValueId indexOf(const Op& loop) const { return (*this)[loop.body()].parameters.front(); }

private:
    ValueId addValue(Value value);

    std::deque<Value> values;
    std::deque<Op> ops;
    std::deque<Region> regions = std::deque<Region>(1);
    std::map<std::tuple<Element, uint16_t, uint64_t>, ValueId> constants;
};

} // namespace arrayc::ir
